"""ICD-9-CM, as training sees it."""

from notecoder.training.code_systems.icd9cm.coded_notes import (
    CODED_BY_NAME,
    coded_cases,
    labelled_notes,
)
from notecoder.training.code_systems.icd9cm.default_model import build_default_model, wordings
from notecoder.training.code_systems.icd9cm.phrases import disease_names
from notecoder.training.code_systems.interface import TrainingSystem

ICD9CM_TRAINING = TrainingSystem(
    build_default_model, labelled_notes, coded_cases, wordings, CODED_BY_NAME, disease_names
)
