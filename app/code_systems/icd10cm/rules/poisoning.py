"""A drug wrongly taken, or a harmful substance: one code holds the substance and the intent."""

from notecoder.code_systems.icd10cm.code_sets import POISONINGS, CodeSet
from notecoder.code_systems.icd10cm.completion import twin_with
from notecoder.code_systems.icd10cm.rules.drug_names import DRUGS, DrugRow, Use, by_use
from notecoder.code_systems.icd10cm.rules.whole_visit import every_sentence
from notecoder.coding.conventions.drug_names import NamedDrug, named_drugs
from notecoder.coding.conventions.drug_use import (
    drugs_named_by,
    drugs_taken_in,
    intent_of,
    is_called_adverse,
    wrong_doses,
)
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_ABOUT_SUBSTANCES = CodeSet("T36-T65 T14.91")
_BY_INTENT = CodeSet("T36-T65 T71")
_ABOUT_INTENT = CodeSet("X71-X83 T14.91 R45.851")
_VENOMS_AND_FOODS = CodeSet("T61-T64")
_UNNAMED, _ATTEMPT = CodeSet("T50.90 T50.91 T65.9"), CodeSet("T14.91 X83")
_ANTIDOTES = CodeSet("T47.6 T48.4 T50.6 T50.7")
_SELF_HARM = r"suicide attempt|intentional\w*|deliberate\w*|kill \w+self|end \w+ life|on purpose"
_GOT_INTO = r"got into(?! an?\b| trouble)"
_ANY_DRUG, _LONG_TERM = CodeSet("T36-T50 Z79"), CodeSet("Z79")
_OF_ABUSE = CodeSet("T40 T43.6")
_ANY_SIGN_OF_INTENT = rf"{_SELF_HARM}|suicid\w+|self (?:harm|inflicted)|attempt\w*|to die|\w+self"
_AS_TREATMENT = r"revived|reversed|given|received|responded|administered|treated|woke"
_INTENTS = {
    "self_harm": "intentional self-harm",
    "assault": "assault",
    "undetermined": "undetermined",
}
_CHEMICALS = CodeSet("T52-T55 T60")
_REACH = 6  # In words.
_LEAST_CHANCE = 0.05


@rule(Step.LINK)
def rightly_taken_is_no_poisoning(sheet: Worksheet) -> None:
    drugs = by_use(sheet.accepted(DRUGS), Use.POISONING)
    for drug in drugs if drugs and not wrong_doses(sheet, _ABOUT_SUBSTANCES) else []:
        if is_called_adverse(sheet, drug):
            sheet.overrule(drug, "A drug rightly taken is an adverse effect, not a poisoning.")
    for antidote in (s for s in drugs if s.code in _ANTIDOTES and len(drugs) > 1):
        if sheet.find(_AS_TREATMENT, antidote, reach=3):
            sheet.overrule(antidote, "It was given as the antidote.")


@rule(Step.LINK)
def poisoning(sheet: Worksheet) -> None:
    if not (events := wrong_doses(sheet, _ABOUT_SUBSTANCES)):
        return
    toxic = by_use(sheet.accepted(POISONINGS), Use.POISONING)
    substances = _substances(sheet, toxic, events)
    for row, name in substances:
        why = "A drug wrongly taken is a poisoning."
        sheet.derive(row.poisoning, [], [name, events[0]], why)
        for other in sheet.accepted({row.adverse_effect, row.underdosing}):
            sheet.overrule(other, why)
    right = {row.poisoning for row, _ in substances}
    for other in toxic:
        is_renamed = any(name.overlaps(other.mentions[0]) for _, name in substances)
        if right and other.code not in right and (is_renamed or other.code in _UNNAMED):
            sheet.overrule(other, "The drug table gives another code for this substance.")


@rule(Step.LINK)
def plain_overdose(sheet: Worksheet) -> None:
    """A large dose may be a treatment, but not one taken to do harm or found by a child."""
    events = wrong_doses(sheet, _ABOUT_SUBSTANCES)
    meant = [event for event in events if sheet.find(_SELF_HARM, event)]
    found = sheet.search(_GOT_INTO, *sheet.mentions_of(_ANY_DRUG))
    for row, name in drugs_taken_in(sheet, meant + [m for _, m in found if not m.is_past]):
        code = DrugRow(*row).poisoning
        if code in DRUGS and code not in _ANTIDOTES and code not in _UNNAMED:
            sheet.derive(code, [], [name], "A drug wrongly taken is a poisoning.")
            for routine in sheet.accepted(_LONG_TERM):
                if all(map(name.overlaps, routine.mentions)):
                    sheet.overrule(routine, "The drug is named only as the poison.")


def _substances(
    sheet: Worksheet, toxic: list[Suggestion], events: list[Mention]
) -> list[tuple[DrugRow, Mention]]:
    # A chemical's source or form picks its code, which the name alone does not.
    found = drugs_named_by(sheet, toxic) + drugs_taken_in(sheet, events)
    if all(DrugRow(*row).poisoning in _UNNAMED for row, _ in found):
        found += _named_just_before(sheet, events[0])
    rows = [(DrugRow(*row), name) for row, name in found]
    named = [
        (row, name)
        for row, name in rows
        if row.poisoning in DRUGS
        or (not toxic and row.poisoning in _CHEMICALS)
        or (toxic and not any(name.overlaps(s.mentions[0]) for s in toxic))
    ]
    specific = [pair for pair in named if pair[0].poisoning not in _UNNAMED]
    taken = [pair for pair in specific if pair[0].poisoning not in _ANTIDOTES]
    return taken or ([] if toxic else specific or named)


def _named_just_before(sheet: Worksheet, event: Mention) -> list[NamedDrug]:
    """As in "He got into the glipizide. Poisoning.", if only one drug is named there."""
    near = [m for m in sheet.mentions_of(DRUGS) if 0 <= event.sentence - m.sentence <= 1]
    drugs = [d for m in near for d in named_drugs(sheet, sheet.sentences.around(m, _REACH))]
    return drugs[:1] if len({row[0] for row, _ in drugs}) == 1 and not event.flags else []


@rule(Step.COMPLETE)
def intent_of_poisoning(sheet: Worksheet) -> None:
    """It is an accident unless the note says otherwise."""
    poisonings = by_use(sheet.listed(_BY_INTENT), Use.POISONING)
    if not poisonings:
        return
    likely = [m for s in poisonings if s.score > _LEAST_CHANCE for m in s.current]
    usual = intent_of(sheet, likely, _BY_INTENT, _ABOUT_INTENT)
    # A code that a rule derived has no attributes.
    if not any(m.attributes.intent for m in likely) and sheet.find(_SELF_HARM, *likely):
        usual = "self_harm"
    # The reader takes a bare "overdose" for self-harm, which a street drug's seldom is.
    is_doubted = sheet.accepted(_OF_ABUSE) and not sheet.find(
        _ANY_SIGN_OF_INTENT, *every_sentence(sheet)
    )
    for stem in poisonings:
        own = next(filter(None, (mention.attributes.intent for mention in stem.current)), None)
        intent = own or ("accident" if stem.code in _VENOMS_AND_FOODS else usual)
        if intent == "self_harm" and is_doubted:
            continue
        if intent in _INTENTS and (
            code := twin_with(sheet, stem.code, "intent", [_INTENTS[intent]])
        ):
            sheet.complete(stem, [code])


@rule(Step.CHECK)
def poisoning_holds_its_intent(sheet: Worksheet) -> None:
    for poisoned in by_use(sheet.accepted(POISONINGS), Use.POISONING)[:1]:
        for attempt in sheet.accepted(_ATTEMPT):
            sheet.overrule(attempt, f"{poisoned.code} already gives the intent.")
