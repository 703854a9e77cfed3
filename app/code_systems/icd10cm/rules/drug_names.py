"""Finds the drug table's names beside a mention."""

from typing import NamedTuple

LONGEST_DRUG_NAME = 5  # In words.


class DrugRow(NamedTuple):
    """A row of the Table of Drugs and Chemicals, as stems. "" stands where there is no code."""

    poisoning: str
    adverse_effect: str
    underdosing: str
