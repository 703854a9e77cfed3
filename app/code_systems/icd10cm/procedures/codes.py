"""Sets of procedures, and the step from a code to its twin with another value on one axis."""

import re
from collections.abc import Container
from enum import IntEnum
from typing import Any

from notecoder.coding.labels.space import LabelSpace

_LENGTH = 7


class Axis(IntEnum):
    """Its position in a code. The three before these name the table."""

    PART = 3
    APPROACH = 4
    DEVICE = 5
    QUALIFIER = 6


class Procedures(Container[str]):
    """Those that start as any of these patterns does, such as "0DT[FG] 0F..8"."""

    def __init__(self, starts: str) -> None:
        self._starts = re.compile("|".join(starts.split()))

    def __contains__(self, code: Any) -> bool:
        return len(code) == _LENGTH and code[3] != "." and self._starts.match(code) is not None


PROCEDURES = Procedures(".")


def twin_with(labels: LabelSpace, code: str, axis: Axis, values: str) -> str:
    """With the first of the values that its family has, and otherwise as like `code` as can be."""
    twins = labels.twins(code)
    for value in values:
        if (same_but_one := code[:axis] + value + code[axis + 1 :]) in twins:
            return same_but_one
        part = value if axis is Axis.PART else code[Axis.PART]
        if fitting := [twin for twin in twins if twin[axis] == value and twin[Axis.PART] == part]:
            return max(fitting, key=lambda twin: _likeness(labels, code, twin))
    return code


def _likeness(labels: LabelSpace, code: str, twin: str) -> tuple[int, int]:
    return sum(map(str.__eq__, code, twin)), labels.counts[labels.index[twin]]
