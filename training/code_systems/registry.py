"""The code systems that this release trains. Nothing else imports one."""

from notecoder.training.code_systems.icd9cm.system import ICD9CM_TRAINING
from notecoder.training.code_systems.icd10cm.system import ICD10CM_TRAINING

DEFAULT_SYSTEM = ICD9CM_TRAINING
TRAINING_SYSTEMS = {"icd9cm": ICD9CM_TRAINING, "icd10cm": ICD10CM_TRAINING}
