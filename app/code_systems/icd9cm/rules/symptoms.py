"""A symptom is coded when nothing explains it."""

from notecoder.code_systems.icd9cm.code_sets import SYMPTOMS, CodeSet
from notecoder.code_systems.icd9cm.rules.tables import EXPLAINED_SYMPTOMS, read_table
from notecoder.coding.conventions.redundancy import drop_explained
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.sections import SECTION

_EXPLAINABLE = CodeSet(" ".join(read_table("symptoms")))
_DISEASES = CodeSet("001-779 800-999")
# Where a note gives the reason for the encounter. A report of two lines has no sections.
_REASONS = [SECTION[s] for s in ("none", "chief_complaint", "assessment", "discharge_diagnoses")]
_LEAST_CHANCE = 0.1


@rule(Step.PRUNE)
def explained_symptoms(sheet: Worksheet) -> None:
    drop_explained(sheet, _EXPLAINABLE, EXPLAINED_SYMPTOMS)


@rule(Step.PRUNE)
def symptoms_without_diagnosis(sheet: Worksheet) -> None:
    """The ranker expects a diagnosis to displace them, and here there is none."""
    if not all(s.code in SYMPTOMS or s.is_past for s in sheet.accepted(_DISEASES)):
        return
    for symptom in sheet.named(SYMPTOMS):
        reasons = [m for m in symptom.current if m.section in _REASONS]
        taken = sheet.accepted(SYMPTOMS)
        is_taken = any(
            s.code[:5] == symptom.code[:5] or s.mentions[0].overlaps(symptom.mentions[0])
            for s in taken
        )
        if reasons and symptom.score > _LEAST_CHANCE and not is_taken:
            sheet.derive(symptom.code, [], reasons, "Nothing explains this symptom.")
