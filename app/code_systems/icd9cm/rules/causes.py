"""What did the harm: drugs rightly or wrongly taken, medical care, and other external causes."""

from collections.abc import Iterator

from notecoder.code_systems.icd9cm.code_sets import EXTERNAL_CAUSES, POISONINGS, CodeSet
from notecoder.code_systems.icd9cm.notation import kind_of
from notecoder.code_systems.icd9cm.rules.drug_names import DrugRow, drugs_at
from notecoder.code_systems.icd9cm.rules.tables import read_table, read_wordings
from notecoder.coding.conventions.worksheet import Mention, Suggestion, Worksheet
from notecoder.text.assertion import HISTORICAL
from notecoder.text.sections import SECTION

_TABLE = read_table("causes")
_WORDS = read_wordings("causes")
_AFTER_CARE = [
    (CodeSet(codes), code, replaces) for codes, (code, replaces) in _TABLE["after_care"].items()
]
_POISONING_CAUSES = CodeSet("E850-E869 E930-E952 E962 E980-E982 977.9")
_ADVERSE_EFFECTS = CodeSet("E930-E949")
_CIRCUMSTANCES = [(CodeSet("E979 E999.1"), "terrorism"), (CodeSet("E990-E998 E999.0"), "war")]
_DRUG_LISTS = (SECTION["allergies"], SECTION["medications"])
_DRUG_POISONINGS = CodeSet("960-979")
_COMPLICATIONS_OF_CARE = CodeSet("997.0-997.5 997.9")
_INTENTS = ("undetermined", "assault", "suicide")
# In words, between a drug and what is said of it.
_BLAME_REACH, _EVENT_REACH = 4, 8


def poisoning(sheet: Worksheet) -> None:
    """The substance, then its effects, then the intent. Never an adverse-effect code as well."""
    toxic = sheet.accepted(POISONINGS)
    events = [m for _, m in sheet.find_all(_WORDS["wrongly_taken"]) if not m.flags & HISTORICAL]
    if not events:
        for drug in sheet.accepted(_DRUG_POISONINGS):
            if sheet.find(_WORDS["rightly_taken"], drug):
                sheet.overrule(drug, "A drug rightly taken is an adverse effect, not a poisoning.")
        return
    taken = [pair for s in toxic for pair in drugs_at(sheet, s.mentions[0].words)]
    for event in events[:2]:
        first, end = sheet.note.sentence_span(event.words[0])
        near = range(max(event.words[0] - 2, first), min(event.words[-1] + _EVENT_REACH, end))
        taken += [pair for pair in drugs_at(sheet, near) if toxic or pair[0].poisoning < "980"]
    taken = [pair for pair in taken if pair[0].poisoning != "977.9"] or taken
    intent = next((name for name in _INTENTS if sheet.find(_WORDS[name])), "accident")
    # With no help from the ranker, this rests on the wording alone.
    score, right = toxic[0].score if toxic else 0.55, set()
    for row, name in taken:
        mentions, cause = [Mention(tuple(name)), events[0]], getattr(row, intent)
        sheet.add(row.poisoning, score, mentions, "A drug wrongly taken is a poisoning.")
        sheet.add(cause, score, mentions, "A poisoning takes a code for its intent.")
        right |= {row.poisoning, cause}
    for other in sheet.accepted(_POISONING_CAUSES):
        if right and other.code not in right:
            sheet.overrule(other, "The substance and the intent give another code.")


def adverse_effect(sheet: Worksheet) -> None:
    """A recommended condition that the note blames on a drug takes that drug's E code."""
    for cause in sheet.accepted(_ADVERSE_EFFECTS):
        if all(sheet.note.section[mention.words[0]] in _DRUG_LISTS for mention in cause.mentions):
            sheet.overrule(cause, "A listed drug or allergy is not an adverse effect.")
    if sheet.accepted(POISONINGS):
        return
    for effect in sheet.accepted():
        if kind_of(effect.code) == "diagnosis" and effect.code[0] not in "VE":
            for row, words in _blamed_drugs(sheet, effect):
                rule = "The effect of a drug rightly taken needs the drug's E code."
                sheet.add(row.therapeutic, effect.score * 0.9, [Mention(words)], rule)


def _blamed_drugs(
    sheet: Worksheet, effect: Suggestion
) -> Iterator[tuple[DrugRow, tuple[int, ...]]]:
    clause = sheet.note.clause
    words = {position for mention in effect.mentions for position in mention.words}
    for cue in sheet.find_near(_WORDS["blames"], effect, _BLAME_REACH):
        after = range(cue.words[-1] + 1, min(cue.words[-1] + 1 + _BLAME_REACH, len(clause)))
        if words.isdisjoint(range(cue.words[0] - _BLAME_REACH, cue.words[0])):
            continue
        for row, name in drugs_at(sheet, (p for p in after if clause[p] == clause[cue.words[0]])):
            yield row, tuple(sorted({*cue.words, *name}))
            break
    for cue in sheet.find_near(_WORDS["blames_by_name"], effect, _BLAME_REACH):
        before = range(max(cue.words[0] - 2, 0), cue.words[0])
        if words.isdisjoint(range(cue.words[0] - _BLAME_REACH, cue.words[0] + _BLAME_REACH)):
            continue
        for row, name in drugs_at(sheet, (p for p in before if clause[p] == clause[cue.words[0]])):
            yield row, tuple(sorted({*name, *cue.words}))


def complications_of_care(sheet: Worksheet) -> None:
    """Coming after a procedure is not enough: the note must tie the problem to it."""
    for complication in sheet.accepted(_COMPLICATIONS_OF_CARE):
        if not sheet.find(_WORDS["linked"], complication):
            sheet.overrule(complication, "The note does not tie this problem to the care.")
    if not sheet.find(_WORDS["blames_care"]):
        return
    for conditions, code, replaces in _AFTER_CARE:
        for condition in sheet.named(conditions)[:1]:
            if link := sheet.find(_WORDS["blames_care"], condition):
                score, rule = max(condition.score, 0.5), "The note ties this problem to the care."
                sheet.add(code, score, [condition.mentions[0], link], rule)
                if replaces:
                    sheet.put_aside(condition, "combined")
                else:
                    sheet.add(condition.code, score, condition.mentions, None)


def circumstance_must_be_stated(sheet: Worksheet) -> None:
    """The tabular list names a knife or cholera under these codes, but only as examples."""
    for codes, circumstance in _CIRCUMSTANCES:
        if (causes := sheet.accepted(codes)) and not sheet.find(_WORDS[circumstance]):
            for cause in causes:
                sheet.overrule(cause, f"The note does not put it down to {circumstance}.")


def external_cause_never_alone(sheet: Worksheet) -> None:
    accepted = sheet.accepted()
    if all(suggestion.code in EXTERNAL_CAUSES for suggestion in accepted):
        for cause in accepted:
            sheet.overrule(cause, "An external cause is never coded alone.")
