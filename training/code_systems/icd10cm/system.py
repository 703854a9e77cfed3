"""ICD-10, as training sees it."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.training.code_systems.icd10cm.coded_notes import (
    CODED_BY_NAME,
    coded_cases,
    labelled_notes,
)
from notecoder.training.code_systems.icd10cm.default_model import build_default_model, wordings
from notecoder.training.code_systems.icd10cm.knowledge import clinician_phrases
from notecoder.training.code_systems.interface import TrainingSystem


def disease_names() -> list[str]:
    diseases = CodeSet("A00-T88")
    return sorted({phrase.text for phrase in clinician_phrases() if phrase.code in diseases})


ICD10CM_TRAINING = TrainingSystem(
    build_default_model, labelled_notes, coded_cases, wordings, CODED_BY_NAME, disease_names
)
