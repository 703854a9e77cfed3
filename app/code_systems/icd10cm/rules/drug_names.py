"""The drug table's rows."""

from typing import NamedTuple


class DrugRow(NamedTuple):
    """A row of the Table of Drugs and Chemicals, as stems. "" stands where there is no code."""

    poisoning: str
    adverse_effect: str
    underdosing: str
