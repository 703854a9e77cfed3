"""The Medicare Code Editor's list of every code since 2015, with its dates and its edits."""

import csv
import datetime
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

# The editor's flags, under the names that bundles give those edits.
_EDITS = {
    "female": "female_only",
    "male": "male_only",
    "newborn": "newborn_only",
    "pediatric": "pediatric_only",
    "maternity": "childbearing_only",
    "adult": "adult_only",
    "manifestation": "principal_manifestation",
    "unacceptable": "principal_unacceptable",
}


@dataclass
class Editor:
    # The first and last day of each code. "" where it is as old as the list, or still open.
    lifetimes: dict[str, list[str]] = field(default_factory=dict)
    edits: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def read(self, text: str, written: Callable[[str], str]) -> None:
        by_code = defaultdict(list)
        rows = list(csv.DictReader(text.splitlines(), delimiter="\t"))
        for row in sorted(rows, key=lambda row: row["start"]):
            by_code[written(row["code"])].append(row)
        opening, closing = min(r["start"] for r in rows), max(r["end"] for r in rows)
        for code, spells in by_code.items():
            first, last = spells[0]["start"], spells[-1]["end"]
            self.lifetimes[code] = [_day(first, opening), _day(last, closing)]
            # The editor has stopped checking sex, but a code's meaning has not changed.
            sexes = {flag for row in spells for flag in row["flags"].split() if "male" in flag}
            for flag in sorted(sexes.union(spells[-1]["flags"].split()) & _EDITS.keys()):
                self.edits[_EDITS[flag]].append(code)


def _day(digits: str, open_end: str) -> str:
    return "" if digits == open_end else datetime.date.fromisoformat(digits).isoformat()
