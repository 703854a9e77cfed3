"""Labels as the network sees them: titles, and the edges of their hierarchy."""

from dataclasses import dataclass

import numpy as np

from notecoder.arrays import Ints


@dataclass(frozen=True)
class LabelGraph:
    titles: Ints  # (labels, words), padded with 0
    edges: Ints  # (edges, 2): child, parent

    def around(self, labels: Ints) -> tuple["LabelGraph", Ints]:
        """The part within two edges of `labels`, which is all that two graph layers see, and
        where `labels` are in it."""
        kept = np.zeros(len(self.titles), dtype=bool)
        kept[labels] = True
        for _ in range(2):
            edges = self.edges[kept[self.edges[:, 0]] | kept[self.edges[:, 1]]]
            kept[edges] = True
        place = kept.cumsum() - 1
        return LabelGraph(self.titles[kept], place[edges]), place[labels]
