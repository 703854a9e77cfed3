"""The drug table's rows, and which of its columns a code is in."""

from enum import Enum
from typing import NamedTuple

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.coding.conventions.suggestions import Suggestion

DRUGS = CodeSet("T36-T50")


class DrugRow(NamedTuple):
    """A row of the Table of Drugs and Chemicals, as stems. "" stands where there is no code."""

    poisoning: str
    adverse_effect: str
    underdosing: str


class Use(Enum):
    """The digits that end a code, before its placeholder and seventh character."""

    POISONING = "1234"
    ADVERSE_EFFECT = "5"
    UNDERDOSING = "6"


def by_use(suggestions: list[Suggestion], use: Use) -> list[Suggestion]:
    return [s for s in suggestions if s.code[:7].rstrip("X")[-1] in use.value]
