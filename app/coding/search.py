"""Finds billable codes by the start of a code, or by words of their titles."""

import re
from collections.abc import Callable

from notecoder.code_systems.icd9cm.notation import kind_of
from notecoder.coding.labels import LabelSpace
from notecoder.text.tokens import tokenize

_CODE_START = re.compile(r"[VE]?\d[\d.]*")


class CodeSearch:
    def __init__(self, labels: LabelSpace, spell_out: Callable[[str], list[str]]) -> None:
        self._labels = labels
        self._spell_out = spell_out
        self._titles = {
            leaf: " " + " ".join(tokenize(labels.titles[leaf]).words)
            for leaf in sorted(labels.billable_labels, key=lambda leaf: -labels.counts[leaf])
        }

    def find(self, query: str) -> list[int]:
        """By code with diagnoses first, or by title with the most used first."""
        codes, start = self._labels.codes, query.strip().upper()
        if _CODE_START.fullmatch(start):
            dots = "" if "." in start else "."
            found = (
                leaf for leaf in self._titles if codes[leaf].replace(dots, "").startswith(start)
            )
            # "4019" is the diagnosis 401.9 before it is the procedure 40.19.
            return sorted(
                found, key=lambda leaf: (kind_of(codes[leaf]) == "procedure", codes[leaf])
            )
        return list(
            dict.fromkeys(
                self._titled(self._spell_out(query)) + self._titled(tokenize(query).words)
            )
        )

    def _titled(self, words: list[str]) -> list[int]:
        starts = [f" {word}" for word in words]
        return [
            leaf
            for leaf, title in self._titles.items()
            if starts and all(s in title for s in starts)
        ]
