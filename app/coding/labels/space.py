"""A label space: labels with titles in a DAG, and how often each was used in training."""

import datetime
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from notecoder.arrays import Ints

Group = Literal["frequent", "few_shot", "zero_shot"]
MOST_FEW_SHOT_USES = 5


@dataclass(frozen=True)
class LabelSpace:
    """Parallel lists. A label is its index in them, and only billable ones are assigned."""

    codes: list[str]
    titles: list[str]
    parents: list[list[int]]
    billable: list[bool]
    counts: list[int]
    # The label that is ranked in each one's place, where the system keeps no rule for that.
    stems: list[int] = field(default_factory=list)
    # The first and last day of its code sets, in ISO form. Empty if dates play no part.
    period: list[str] = field(default_factory=list)
    # The first and last day of each code that was not billable throughout. "" leaves an end open.
    lifetimes: dict[str, list[str]] = field(default_factory=dict)
    # For each of those, the codes that did its work before or after. The plainest is first.
    stand_ins: dict[str, list[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def index(self) -> dict[str, int]:
        return {code: label for label, code in enumerate(self.codes)}

    @cached_property
    def children(self) -> list[Sequence[int]]:
        below = defaultdict(list)
        for child, above in enumerate(self.parents):
            for parent in above:
                below[parent].append(child)
        return [below.get(label, ()) for label in range(len(self))]

    @cached_property
    def edges(self) -> Ints:
        """(edges, 2): child, parent."""
        pairs = [(child, parent) for child, above in enumerate(self.parents) for parent in above]
        return np.array(pairs, dtype=np.int64).reshape(-1, 2)

    @cached_property
    def billable_labels(self) -> list[int]:
        return [label for label, billable in enumerate(self.billable) if billable]

    def is_billable(self, code: str) -> bool:
        return code in self.index and self.billable[self.index[code]]

    def billable_under(self, label: int) -> list[int]:
        """With the label itself. A code that was split is billable, and so are its children."""
        found = [leaf for child in self.children[label] for leaf in self.billable_under(child)]
        return [label, *found] if self.billable[label] else found

    def with_headings(self, labels: Iterable[int]) -> set[int]:
        found, added = set[int](), set(labels)
        while added:
            found |= added
            added = {parent for label in added for parent in self.parents[label]} - found
        return found

    def is_valid(self, code: str, date: datetime.date) -> bool:
        """Billable on that day. After the last known code set, its codes stay valid."""
        first, last = self.lifetimes.get(code, ("", ""))
        day = date.isoformat() if first or last else ""
        return self.is_billable(code) and first <= day and (not last or day <= last)

    def code_set_on(self, date: datetime.date) -> int:
        """A number that is the same for days with the same valid codes."""
        firsts, lasts = self._changes
        return bisect_right(firsts, date.isoformat()) + bisect_left(lasts, date.isoformat())

    @cached_property
    def _changes(self) -> list[list[str]]:
        return [sorted({days[end] for days in self.lifetimes.values()}) for end in (0, 1)]

    def valid_forms(self, code: str, date: datetime.date) -> list[str]:
        """The code if it is valid on that day, or else those that stand in for it then."""
        seen = set()

        def forms(code: str) -> Iterator[str]:
            if code not in seen:
                seen.add(code)
                if self.is_valid(code, date):
                    yield code
                else:
                    for other in self.stand_ins.get(code, ()):
                        yield from forms(other)

        return list(forms(code))

    def twins(self, code: str) -> list[str]:
        """All the codes that share its stem, itself among them."""
        label = self.index[code]
        stem = self.stems[label] if self.stems else label
        return [self.codes[twin] for twin in (stem, *self._completions.get(stem, ()))]

    @cached_property
    def _completions(self) -> dict[int, list[int]]:
        completions = defaultdict(list)
        for label, stem in enumerate(self.stems):
            if label != stem:
                completions[stem].append(label)
        return completions

    def title(self, code: str) -> str:
        return self.titles[self.index[code]]

    def is_rare(self, code: str) -> bool:
        """Few-shot or zero-shot."""
        return code in self.index and self.group(self.index[code]) != "frequent"

    def group(self, label: int) -> Group:
        if self.counts[label] > MOST_FEW_SHOT_USES:
            return "frequent"
        return "few_shot" if self.counts[label] else "zero_shot"
