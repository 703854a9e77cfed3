"""The National Hospital Discharge Survey's public-use file: real discharges' codes, no text."""

import bz2
from pathlib import Path

from notecoder.code_systems.icd9cm.notation import dotted
from notecoder.coding.labels.facts import Kind
from notecoder.training.coding.usage import Discharge

# First column, width and number of each kind's fields.
_FIELDS: dict[Kind, tuple[int, int, int]] = {"diagnosis": (27, 5, 15), "procedure": (102, 4, 8)}
_UNITS_A_YEAR = {"1": 1, "2": 12, "3": 365}


def read_discharges(path: Path) -> list[Discharge]:
    with bz2.open(path, "rt", encoding="ascii") as lines:
        return [_discharge(line) for line in lines if line.strip()]


def _discharge(line: str) -> Discharge:
    codes = [
        dotted(code, kind)
        for kind, (first, width, count) in _FIELDS.items()
        for start in range(first, first + width * count, width)
        if (code := line[start : start + width].strip(" -\n"))
    ]
    return Discharge(int(line[4:6]) / _UNITS_A_YEAR[line[3]], list(dict.fromkeys(codes)))
