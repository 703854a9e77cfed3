"""Sets of ICD-10-CM diagnoses, written as the tabular list writes them."""

import re
from bisect import bisect_left
from functools import cache
from typing import Any

from notecoder.coding.conventions.suggestions import CodeRanges

_PREFIX = re.compile(r"[A-Z][\dA][\dA-Z](?:\.[\dA-Z]{1,4})?")
_PAST_THE_END = "~"  # Sorts after every character of a code.
# The list puts these categories elsewhere than the alphabet does.
_FILED_AS = {"C4A": "C43", "C7A": "C75", "C7B": "C75", "D3A": "D36", "I1A": "I16", "I5A": "I52"}
_FILED_AS |= {"J4A": "J44", "M1A": "M10", "O9A": "O99", "QA0": "Q99", "QA1": "Q99", "Z3A": "Z37"}


class CodeSet(CodeRanges):
    """Diagnoses named by prefixes and ranges of prefixes, such as "I10-I16 N18.3 E08.2-E08.3"."""

    def __init__(self, ranges: str) -> None:
        self._ranges: list[tuple[str, str]] = []
        for part in ranges.split():
            low, dash, high = part.partition("-")
            high = high if dash else low
            if not (_PREFIX.fullmatch(low) and _PREFIX.fullmatch(high)):
                raise ValueError(f"'{part}' names no ICD-10-CM code")
            self._ranges += _spans(low, high)
        self._letters = {
            chr(letter) for a, b in self._ranges for letter in range(ord(a[0]), ord(b[0]) + 1)
        }

    @property
    def ranges(self) -> list[tuple[str, str]]:
        return self._ranges

    def __contains__(self, code: Any) -> bool:
        return (
            code[0] in self._letters
            and any(low <= code < high for low, high in self._ranges)
            and code[3:4] in "."  # Some procedures start with a letter too.
        )

    def among(self, sorted_codes: list[str]) -> set[str]:
        return {
            code
            for low, high in self._ranges
            for code in sorted_codes[
                bisect_left(sorted_codes, low) : bisect_left(sorted_codes, high)
            ]
            if code[3:4] in "."
        }


def _spans(low: str, high: str) -> list[tuple[str, str]]:
    if low[:3] == high[:3]:
        spans = [(low, high + _PAST_THE_END)]
    else:
        low, high = _FILED_AS.get(low, low), _FILED_AS.get(high, high) + _PAST_THE_END
        spans, moved = [], []
        for head, place in _FILED_AS.items():
            if low <= place < high:
                moved.append((head, head + _PAST_THE_END))
            if low <= head < high:
                spans.append((low, head))
                low = head + _PAST_THE_END
        spans += [(low, high), *moved]
    if not all(first <= last for first, last in spans):
        raise ValueError(f"'{low}-{high.rstrip(_PAST_THE_END)}' names no ICD-10-CM code")
    return spans


@cache
def code_set(ranges: str) -> CodeSet:
    """For a set that is named while a note is coded. The tables give only so many."""
    return CodeSet(ranges)


NEOPLASMS = CodeSet("C00-D49")
MALIGNANCIES = CodeSet("C00-C96")
DIABETES = CodeSet("E08-E13")
OBSTETRIC = CodeSet("O00-O9A")
PERINATAL = CodeSet("P00-P96")
SYMPTOMS = CodeSet(
    "R00-R64 R68-R99 M25.4-M25.6 M54.2 M54.5 M54.6 M54.9 M79.1 M79.6 H57.1 H92.0 N64.4"
)
INJURIES = CodeSet("S00-T34")
POISONINGS = CodeSet("T36-T65")
EXTERNAL_CAUSES = CodeSet("V00-Y99")
STATUSES = CodeSet("Z79 Z89 Z90 Z93-Z99")
