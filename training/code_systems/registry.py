"""The code systems that this release trains or updates. Nothing else imports one."""

from functools import cache
from pathlib import Path

from notecoder.coding.knowledge import Knowledge
from notecoder.runtime.bundle import Bundle
from notecoder.training.code_systems.interface import TrainingSystem, UpdateRequest

# These two need torch and an update does not, so they are loaded when first asked for.
DEFAULT_SYSTEM: TrainingSystem
TRAINING_SYSTEMS: dict[str, TrainingSystem]


@cache
def _training_systems() -> dict[str, TrainingSystem]:
    from notecoder.training.code_systems.icd9cm.system import ICD9CM_TRAINING
    from notecoder.training.code_systems.icd10cm.system import ICD10CM_TRAINING

    return {"icd9cm": ICD9CM_TRAINING, "icd10cm": ICD10CM_TRAINING}


def __getattr__(name: str) -> object:
    if name == "TRAINING_SYSTEMS":
        return _training_systems()
    if name == "DEFAULT_SYSTEM":
        return _training_systems()["icd9cm"]
    raise AttributeError(name)


def _update_icd10(start: Bundle, old: Knowledge, request: UpdateRequest, out: Path) -> str:
    from notecoder.training.code_systems.icd10cm.update.bundle import update_bundle

    return update_bundle(start, old, request, out)


UPDATES = {"icd10cm": _update_icd10}
