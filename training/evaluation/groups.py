"""The measures of Rios and Kavuluru (2018): recall within each group of codes, and over all."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import harmonic_mean

import numpy as np

from notecoder.arrays import Bools, Floats, Ints
from notecoder.coding.labels.space import LabelSpace

FREQUENT, FEW_SHOT, ZERO_SHOT = "Frequent", "Few-shot", "Zero-shot"
ALL_UNSEEN, ALL_CODES = "All unseen", "All codes"
PAPER_GROUPS = (FREQUENT, FEW_SHOT, ZERO_SHOT)
DEEPEST = 100
# The score of a code that a model does not offer. It is never found, however small the pool.
UNRANKED = -np.inf


@dataclass(frozen=True)
class Pool:
    labels: Ints
    notes: int  # Those with a code in it. The others are skipped.


@dataclass(frozen=True)
class Figures:
    recall: Mapping[
        str, Floats
    ]  # By pool, for k from 1 to DEEPEST. Absent if it can't be measured.
    precision_at_10: float
    micro_f1: float | None = None
    macro_f1: float | None = None

    def harmonic_recall(self, k: int) -> float | None:
        if not all(group in self.recall for group in PAPER_GROUPS):
            return None
        return harmonic_mean([float(self.recall[group][k - 1]) for group in PAPER_GROUPS])


def pools_of(labels: LabelSpace, judged: Ints, right: Sequence[Ints]) -> dict[str, Pool]:
    """The paper's zero-shot pool is only the unseen codes that some test note has."""
    group = np.array([labels.group(label) for label in judged])
    unseen = judged[group == "zero_shot"]
    members = {
        FREQUENT: judged[group == "frequent"],
        FEW_SHOT: judged[group == "few_shot"],
        ZERO_SHOT: np.intersect1d(unseen, np.concatenate(right)),
        ALL_UNSEEN: unseen,
        ALL_CODES: judged,
    }
    # Shuffled, so that equal scores favour no chapter.
    random = np.random.default_rng(0)
    return {
        name: Pool(
            random.permutation(pool), sum(bool(np.isin(codes, pool).any()) for codes in right)
        )
        for name, pool in members.items()
    }


def measure_groups(
    scores: Iterable[Floats], right: Sequence[Ints], pools: dict[str, Pool], threshold: float
) -> Figures:
    """`scores` has one (labels,) array for each note. From `threshold` up, a code is predicted."""
    recall = {name: np.zeros(DEEPEST) for name, pool in pools.items() if pool.notes}
    precision, every = 0.0, pools[ALL_CODES].labels
    hits, wanted, predicted = np.zeros((3, len(every)))
    for row, codes in zip(scores, right, strict=True):
        for name in recall:
            pool = pools[name].labels
            if (is_right := np.isin(pool, codes)).any():
                found = _found_by_rank(row[pool], is_right)
                recall[name] += found / is_right.sum() / pools[name].notes
        is_right, is_predicted = np.isin(every, codes), row[every] >= threshold
        precision += _found_by_rank(row[every], is_right)[9] / 10 / len(right)
        hits += is_right & is_predicted
        wanted += is_right
        predicted += is_predicted
    either = wanted + predicted
    macro_f1 = np.mean(2 * hits[either > 0] / either[either > 0])
    return Figures(recall, precision, 2 * hits.sum() / either.sum(), float(macro_f1))


def _found_by_rank(scores: Floats, is_right: Bools) -> Floats:
    """(DEEPEST,): how many right codes are among the first k."""
    offered = np.flatnonzero(scores > UNRANKED)
    best = offered[np.argsort(-scores[offered], kind="stable")[:DEEPEST]]
    return np.pad(is_right[best], (0, DEEPEST - len(best))).cumsum(dtype=np.float64)


def random_figures(right: Sequence[Ints], pools: dict[str, Pool]) -> Figures:
    """What a random order gives on average."""
    ranks, codes = np.arange(1, DEEPEST + 1), len(pools[ALL_CODES].labels)
    recall = {n: (ranks / len(pool.labels)).clip(max=1) for n, pool in pools.items() if pool.notes}
    return Figures(recall, float(np.mean(list(map(len, right))) / max(codes, 10)))
