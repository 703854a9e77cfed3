"""A symptom is coded when nothing explains it."""

from functools import partial

from notecoder.code_systems.icd10cm.code_sets import SYMPTOMS, CodeSet
from notecoder.code_systems.icd10cm.notation import category
from notecoder.code_systems.icd10cm.rules.specificity import is_on_its_side
from notecoder.code_systems.icd10cm.rules.tables import EXPLAINED_SYMPTOMS, read_table
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.precedence import is_stated_reason
from notecoder.coding.conventions.redundancy import drop_explained
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.sections import SECTION

_EXPLAINABLE = CodeSet(" ".join(read_table("symptoms")))
_DISEASES = CodeSet("A00-Q99 S00-U85")
# Where a note gives the reason for the encounter. A report of two lines has no sections.
_REASONS = [SECTION[s] for s in ("none", "chief_complaint", "assessment", "discharge_diagnoses")]
_LEAST_CHANCE = 0.1
_OPENING = 2  # In sentences, with the heading.
_ANY_PAIN = "R52"


@rule(Step.PRUNE)
def explained_symptoms(sheet: Worksheet) -> None:
    drop_explained(sheet, _EXPLAINABLE, EXPLAINED_SYMPTOMS, partial(is_on_its_side, sheet))


@rule(Step.PRUNE)
def symptoms_without_diagnosis(sheet: Worksheet) -> None:
    """The ranker expects a diagnosis to displace them, and here there is none."""
    if not all(s.code in SYMPTOMS or s.is_past for s in sheet.accepted(_DISEASES)):
        return
    for symptom in sheet.named(SYMPTOMS):
        reasons = [m for m in symptom.current if _gives_reason(m)]
        is_likely = symptom.score > _LEAST_CHANCE or (
            not sheet.accepted() and is_stated_reason(symptom)
        )
        if reasons and is_likely and symptom.code != _ANY_PAIN and _is_uncoded(sheet, symptom):
            sheet.derive(symptom.code, [], reasons, "Nothing explains this symptom.")


def _gives_reason(mention: Mention) -> bool:
    """An imaging report may open with its indication under the heading "History"."""
    opens_report = mention.section == SECTION["present_illness"] and mention.sentence <= _OPENING
    return mention.section in _REASONS or opens_report


def _is_uncoded(sheet: Worksheet, symptom: Suggestion) -> bool:
    return not any(
        category(s.code) == category(symptom.code)
        or any(map(symptom.mentions[0].overlaps, s.mentions))
        for s in sheet.accepted()
    )
