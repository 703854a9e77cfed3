"""A drug wrongly taken: the substance, then its effects, then the intent."""

from notecoder.code_systems.icd9cm.code_sets import POISONINGS, CodeSet
from notecoder.code_systems.icd9cm.rules.drug_names import DrugRow
from notecoder.coding.conventions.drug_use import (
    drugs_named_by,
    drugs_taken_in,
    intent_of,
    is_called_adverse,
    toxicities,
    wrong_doses,
)
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_DRUG_POISONINGS = CodeSet("960-979")
_CAUSES = CodeSet("E850-E869 E930-E952 E962 E980-E982 977.9")
_ABOUT_SUBSTANCES = CodeSet("960-989 E850-E869 E930-E952 E962 E980-E982")
_ABOUT_INTENT = CodeSet("E950-E958 E980-E989 V62.84")
_COLUMNS = {"self_harm": "suicide", "assault": "assault", "undetermined": "undetermined"}
_UNNAMED_DRUG = "977.9"


@rule(Step.LINK)
def rightly_taken_is_no_poisoning(sheet: Worksheet) -> None:
    drugs = sheet.accepted(_DRUG_POISONINGS)
    for drug in drugs if drugs and not wrong_doses(sheet, _ABOUT_SUBSTANCES) else []:
        if is_called_adverse(sheet, drug):
            sheet.overrule(drug, "A drug rightly taken is an adverse effect, not a poisoning.")


@rule(Step.LINK)
def toxicity_is_adverse_effect(sheet: Worksheet) -> None:
    for (row, name), said in toxicities(sheet, _ABOUT_SUBSTANCES):
        why = "Toxicity with no dose wrongly taken is an adverse effect."
        sheet.derive(DrugRow(*row).therapeutic, [], [name, said], why)


@rule(Step.LINK)
def poisoning(sheet: Worksheet) -> None:
    if not (events := wrong_doses(sheet, _ABOUT_SUBSTANCES)):
        return
    toxic, right = sheet.accepted(POISONINGS), set()
    column = _COLUMNS.get(intent_of(sheet, events, _ABOUT_SUBSTANCES, _ABOUT_INTENT), "accident")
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
    found = drugs_named_by(sheet, toxic) + drugs_taken_in(sheet, events)
    taken = [(DrugRow(*row), name) for row, name in found]
    taken = [pair for pair in taken if toxic or pair[0].poisoning in _DRUG_POISONINGS]
    return [pair for pair in taken if pair[0].poisoning != _UNNAMED_DRUG] or taken
