"""How ICD-9-CM codes are written. They are strings: zeros lead and trail."""

import re
from bisect import bisect_left
from functools import cache
from typing import Any, Literal

Kind = Literal["diagnosis", "procedure"]

_PROCEDURE = re.compile(r"\d\d(?:[.-]|$)")
# V and E also open ICD-10 codes, but there the dot always follows the third character.
_ICD10 = re.compile(r"[A-DF-UW-Z]\d[\dA-Z](?:\.?[\dA-Z]{1,4})?|E\d\d(?:\.[\dA-Z]{1,4})?")
_HEADS: dict[Kind, list[str]] = {
    "diagnosis": [f"{first}{rest:02}" for first in "0123456789EV" for rest in range(100)],
    "procedure": [f"{number:02}." for number in range(100)],
}


def dotted(undotted: str, kind: Kind) -> str:
    width = 2 if kind == "procedure" else 4 if undotted.startswith("E") else 3
    return f"{undotted[:width]}.{undotted[width:]}".rstrip(".")


def kind_of(code: str) -> Kind:
    return "procedure" if _PROCEDURE.match(code) else "diagnosis"


def category(code: str) -> str:
    return code.partition(".")[0]


def looks_like_icd10(code: str) -> bool:
    return _ICD10.fullmatch(code) is not None


class CodeSet:
    """Codes named by prefixes and ranges of prefixes, such as "140-209.3 V10 36.1"."""

    def __init__(self, ranges: str) -> None:
        # Rules ask thousands of times a note, so the bounds are filed by a code's first characters.
        self._bounds: dict[str, list[tuple[str, str]]] = {}
        for part in ranges.split():
            low, high = part.partition("-")[0], part.rpartition("-")[2]
            heads = _HEADS[kind_of(low)]
            for head in heads[bisect_left(heads, low[:3]) : bisect_left(heads, high[:3] + "~")]:
                self._bounds.setdefault(head, []).append((low, high + "~"))
        self.heads = frozenset(self._bounds)

    def __contains__(self, code: Any) -> bool:
        bounds = self._bounds.get(code[:3])
        return bounds is not None and any(low <= code < high for low, high in bounds)

    def among(self, sorted_codes: list[str]) -> list[str]:
        return [
            code
            for head in self._bounds
            for code in sorted_codes[
                bisect_left(sorted_codes, head) : bisect_left(sorted_codes, head + "~")
            ]
            if code in self
        ]


@cache
def code_set(ranges: str) -> CodeSet:
    """For a set that is named while a note is coded. The tables give only so many."""
    return CodeSet(ranges)


NEOPLASMS = CodeSet("140-239")
MALIGNANCIES = CodeSet("140-209.3")
OBSTETRIC = CodeSet("630-679")
PERINATAL = CodeSet("760-779")
SYMPTOMS = CodeSet("780-799.3 719.0 719.4-719.7 723.1 724.1 724.2 724.5 729.5 729.81 379.91 388.7")
INJURIES = CodeSet("800-959")
POISONINGS = CodeSet("960-989")
STATUSES = CodeSet("V42-V46 V58.6")
EXTERNAL_CAUSES = CodeSet("E000-E999")
