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
_FILED_AS |= {
    "J4A": "J44",
    "J4B": "J44",
    "K6A": "K68",
    "M1A": "M10",
    "O9A": "O99",
    "QA0": "Q99",
    "QA1": "Q99",
    "Z3A": "Z37",
}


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

    def __contains__(self, code: Any) -> bool:
        # Rules ask thousands of times a note. Some procedures start with a letter too.
        if code[0] in self._letters and code[3:4] in ".":
            for low, high in self._ranges:
                if low <= code < high:
                    return True
        return False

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
    """Of the alphabet. A range of categories has those that are filed within it, and no others."""
    is_one_category = low[:3] == high[:3]
    first, last = (low, high) if is_one_category else (_FILED_AS.get(c, c) for c in (low, high))
    end = last + _PAST_THE_END
    if first > end:
        raise ValueError(f"'{low}-{high}' names no ICD-10-CM code")
    if is_one_category:
        return [(first, end)]
    spans = [(head, head + _PAST_THE_END) for head, at in _FILED_AS.items() if first <= at < end]
    for head in sorted(head for head in _FILED_AS if first <= head < end):
        spans.append((first, head))
        first = head + _PAST_THE_END
    return [*spans, (first, end)]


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
