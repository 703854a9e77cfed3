"""The drug table's rows."""

from typing import NamedTuple


class DrugRow(NamedTuple):
    """A row of the Table of Drugs and Chemicals. "-" stands where there is no code."""

    poisoning: str
    accident: str
    therapeutic: str
    suicide: str
    assault: str
    undetermined: str
