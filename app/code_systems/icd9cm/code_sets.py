"""Sets of ICD-9-CM codes, written as the tabular list writes them."""

import re
from bisect import bisect_left
from functools import cache
from typing import Any

from notecoder.code_systems.icd9cm.notation import looks_like_icd10
from notecoder.coding.conventions.suggestions import CodeRanges

# A code's head is its first three characters. A range stays within one of these families.
_FAMILIES = {
    re.compile(shape + r"(?:\.\d{0,2})?"): heads
    for shape, heads in {
        r"\d{3}": [f"{number:03}" for number in range(1, 1000)],
        r"V\d\d": [f"V{number:02}" for number in range(1, 92)],
        r"E(?:0[0-2]\d|030|[89]\d\d)": [f"E{n:02}" for n in (*range(4), *range(80, 100))],
        r"\d\d": [f"{number:02}." for number in range(100)],
    }.items()
}
_ICD10_PCS = re.compile(r"[\dA-Z]{7}")
_PAST_THE_END = "~"  # Sorts after every character of a code.


def _heads_between(low: str, high: str) -> list[str]:
    for shape, heads in _FAMILIES.items():
        if shape.fullmatch(low) and shape.fullmatch(high) and low < high + _PAST_THE_END:
            return heads[bisect_left(heads, low[:3]) : bisect_left(heads, high[:3] + _PAST_THE_END)]
    return []


def is_prefix(text: str) -> bool:
    """Whether ICD-9-CM's own codes can start so. A site's may be of any shape."""
    return bool(_heads_between(text, text))


class CodeSet(CodeRanges):
    """Codes named by prefixes and ranges of prefixes, such as "140-209.3 V10 36.1"."""

    def __init__(self, ranges: str) -> None:
        self._ranges: list[tuple[str, str]] = []
        # Rules ask thousands of times a note, so the ranges are also filed by head.
        self._by_head: dict[str, list[tuple[str, str]]] = {}
        for part in ranges.split():
            low, dash, high = part.partition("-")
            high = high if dash else low
            if not (heads := _heads_between(low, high)):
                raise ValueError(f"'{part}' names no ICD-9-CM code")
            self._ranges.append((low, high + _PAST_THE_END))
            for head in heads:
                self._by_head.setdefault(head, []).append(self._ranges[-1])

    def __contains__(self, code: Any) -> bool:
        ranges = self._by_head.get(code[:3])
        return (
            ranges is not None
            and any(low <= code < high for low, high in ranges)
            and not looks_like_icd10(code)
            and not _ICD10_PCS.fullmatch(code)
        )

    def among(self, sorted_codes: list[str]) -> set[str]:
        found = set()
        for low, high in self._ranges:
            for code in sorted_codes[
                bisect_left(sorted_codes, low) : bisect_left(sorted_codes, high)
            ]:
                if code in self:  # Procedures sort among diagnoses.
                    found.add(code)
        return found


@cache
def code_set(ranges: str) -> CodeSet:
    """For a set that is named while a note is coded. The tables give only so many."""
    return CodeSet(ranges)


NEOPLASMS = CodeSet("140-239")
MALIGNANCIES = CodeSet("140-209.3")
OBSTETRIC = CodeSet("630-679")
PERINATAL = CodeSet("760-779")
MOTHERS = CodeSet("630-679 V22-V24 V27 72-75")
BIRTHS = CodeSet("V30-V39")
SYMPTOMS = CodeSet("780-799.3 719.0 719.4-719.7 723.1 724.1 724.2 724.5 729.5 729.81 379.91 388.7")
INJURIES = CodeSet("800-959")
POISONINGS = CodeSet("960-989")
STATUSES = CodeSet("V42-V46 V58.6")
EXTERNAL_CAUSES = CodeSet("E000-E999")
