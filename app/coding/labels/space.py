"""A label space: labels with titles in a DAG, and how often each was used in training."""

from dataclasses import dataclass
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

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def index(self) -> dict[str, int]:
        return {code: label for label, code in enumerate(self.codes)}

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.codes]
        for child, parent in self.edges.tolist():
            children[parent].append(child)
        return children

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
        """The label itself, if it is billable."""
        if self.billable[label]:
            return [label]
        return [found for child in self.children[label] for found in self.billable_under(child)]

    def is_rare(self, code: str) -> bool:
        """Few-shot or zero-shot."""
        return code in self.index and self.group(self.index[code]) != "frequent"

    def group(self, label: int) -> Group:
        if self.counts[label] > MOST_FEW_SHOT_USES:
            return "frequent"
        return "few_shot" if self.counts[label] else "zero_shot"
