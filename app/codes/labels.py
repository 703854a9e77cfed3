"""A label space: labels with titles in a DAG, and how often each was used in training."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from app.arrays import Ints

Group = Literal["frequent", "few_shot", "zero_shot"]
MOST_FEW_SHOT_USES = 5


@dataclass(frozen=True)
class LabelSpace:
    """Parallel lists. A label is its index in them, and only leaves are assigned."""

    codes: list[str]
    titles: list[str]
    parents: list[list[int]]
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
    def leaves(self) -> list[int]:
        return [label for label, below in enumerate(self.children) if not below]

    def is_leaf(self, code: str) -> bool:
        return code in self.index and not self.children[self.index[code]]

    def leaves_under(self, label: int) -> list[int]:
        below = self.children[label]
        return [leaf for child in below for leaf in self.leaves_under(child)] if below else [label]

    def group(self, label: int) -> Group:
        if self.counts[label] > MOST_FEW_SHOT_USES:
            return "frequent"
        return "few_shot" if self.counts[label] else "zero_shot"
