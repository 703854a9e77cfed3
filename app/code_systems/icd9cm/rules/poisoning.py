"""A drug wrongly taken: the substance, then its effects, then the intent."""

from notecoder.code_systems.icd9cm.code_sets import POISONINGS, CodeSet
from notecoder.code_systems.icd9cm.rules.drug_names import DrugRow, drugs_in
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.sections import SECTION

_DRUG_POISONINGS = CodeSet("960-979")
_CAUSES = CodeSet("E850-E869 E930-E952 E962 E980-E982 977.9")
_ABOUT_SUBSTANCES = CodeSet("960-989 E850-E869 E930-E952 E962 E980-E982")
_ABOUT_INTENT = CodeSet("E950-E958 E980-E989 V62.84")
_WRONGLY_TAKEN = (
    r"overdos\w+|poison(?:ed|ing)|ingest(?:ed|ion)|by (?:mistake|accident)|in error|suicide attempt"
    r"|(?:accidentally|mistakenly|intentionally|deliberately)"
    r" (?:took|ate|drank|swallowed|given|injected)"
    r"|(?:took|given|taking) too (?:much|many)|extra (?:doses|pills|tablets)"
    r"|(?:double\w*|twice) (?:\w+ ){0,2}doses?|wrong (?:drug|dose|medication|pills?)"
    r"|(?:took|swallowed|ate) (?:\w+ )?(?:\d\d+(?! mg| units)|a bottle|a handful)"
)
_ADVICE = (SECTION["medications"], SECTION["instructions"])
_COLUMNS = {"self_harm": "suicide", "assault": "assault", "undetermined": "undetermined"}
_UNNAMED_DRUG = "977.9"
_MOST_EVENTS, _EVENT_REACH = 2, 8


def _events(sheet: Worksheet) -> list[Mention]:
    found = sheet.search(_WRONGLY_TAKEN, *sheet.matched(_ABOUT_SUBSTANCES))
    return list(
        dict.fromkeys(
            event for _, event in found if not event.is_past and event.section not in _ADVICE
        )
    )


@rule(Step.LINK)
def rightly_taken_is_no_poisoning(sheet: Worksheet) -> None:
    drugs = sheet.accepted(_DRUG_POISONINGS)
    for drug in drugs if drugs and not _events(sheet) else []:
        is_adverse = any(mention.attributes.intent == "adverse" for mention in drug.mentions)
        if is_adverse or sheet.find("toxicity", drug):
            sheet.overrule(drug, "A drug rightly taken is an adverse effect, not a poisoning.")


@rule(Step.LINK)
def toxicity_is_adverse_effect(sheet: Worksheet) -> None:
    named = sheet.search("toxicity", *sheet.matched(_ABOUT_SUBSTANCES), reach=1)
    for said in [m for _, m in named if not m.is_past][:_MOST_EVENTS]:
        for row, name in [] if _events(sheet) else drugs_in(sheet, sheet.sentences.around(said, 1)):
            why = "Toxicity with no dose wrongly taken is an adverse effect."
            sheet.derive(row.therapeutic, [], [name, said], why)


@rule(Step.LINK)
def poisoning(sheet: Worksheet) -> None:
    if not (events := _events(sheet)):
        return
    toxic, right = sheet.accepted(POISONINGS), set()
    column = _intent_column(sheet, {event.sentence for event in events})
    for row, name in _substances(sheet, toxic, events):
        mentions, cause = [name, events[0]], getattr(row, column)
        sheet.derive(row.poisoning, toxic[:1], mentions, "A drug wrongly taken is a poisoning.")
        sheet.derive(cause, toxic[:1], mentions, "A poisoning takes a code for its intent.")
        right |= {row.poisoning, cause}
    for other in sheet.accepted(_CAUSES):
        if right and other.code not in right:
            sheet.overrule(other, "The substance and the intent give another code.")


def _substances(
    sheet: Worksheet, toxic: list[Suggestion], events: list[Mention]
) -> list[tuple[DrugRow, Mention]]:
    names = (sheet.sentences.around(s.mentions[0], 0) for s in toxic)
    taken = [pair for words in names for pair in drugs_in(sheet, words)]
    for event in events[:_MOST_EVENTS]:
        near = sheet.sentences.around(event, _EVENT_REACH)
        near = range(max(event.words[0] - 2, near.start), near.stop)
        taken += [p for p in drugs_in(sheet, near) if toxic or p[0].poisoning in _DRUG_POISONINGS]
    return [pair for pair in taken if pair[0].poisoning != _UNNAMED_DRUG] or taken


def _intent_column(sheet: Worksheet, sentences: set[int]) -> str:
    """The poisoning's own intent, or else that of a suicidal act or wish in this encounter."""
    own = [
        m for s in sheet.matched(_ABOUT_SUBSTANCES) for m in s.current if m.sentence in sentences
    ]
    others = [mention for s in sheet.matched(_ABOUT_INTENT) for mention in s.current]
    intents = (mention.attributes.intent for mention in own + others)
    return _COLUMNS.get(next(filter(None, intents), "accident"), "accident")
