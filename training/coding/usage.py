"""What counts of real discharges say of each label."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from notecoder.arrays import Array, Floats, Ints
from notecoder.coding.labels.facts import AGE_BANDS, LabelFacts

_COOCCURRENCE_WIDTH = 24
_PRIOR_USES, _PRIOR_LEADS = 2, 0.3


@dataclass(frozen=True)
class Discharge:
    age: float
    codes: list[str]  # The principal diagnosis first.


def recounted(facts: LabelFacts, uses: Floats, leads: Floats, keep: bool) -> LabelFacts:
    """With these uses added to its own if `keep`, and otherwise in their place."""
    if keep:
        old_uses = np.expm1(facts.log_uses.astype(np.float64)).round()
        old_leads = facts.principal_share * (old_uses + _PRIOR_USES) - _PRIOR_LEADS
        uses, leads = uses + old_uses, leads + old_leads.round()
    traits, of_usage = facts.traits.copy(), usage_traits(uses, facts.category)
    traits[:, -len(of_usage) :] = np.column_stack(of_usage)
    log_uses = np.log1p(uses).astype(np.float32)
    return replace(
        facts, log_uses=log_uses, principal_share=principal_share(uses, leads), traits=traits
    )


def usage_traits(uses: Floats, categories: Ints) -> list[Array]:
    """These must be a label's last traits, where `recounted` replaces them."""
    return [uses == 0, (uses + 0.5) / (np.bincount(categories, uses)[categories] + 2)]


def principal_share(uses: Array, leads: Array) -> Floats:
    return np.asarray((leads + _PRIOR_LEADS) / (uses + _PRIOR_USES), dtype=np.float32)


def age_log_ratios(usage: sparse.csr_array, ages: list[float], categories: Ints) -> Floats:
    bands = np.eye(len(AGE_BANDS))[np.searchsorted(AGE_BANDS, ages, "right") - 1]
    everyone, by_label = (bands.sum(axis=0) + 1) / (len(bands) + len(AGE_BANDS)), usage.T @ bands
    by_category = np.zeros((categories.max() + 1, len(AGE_BANDS)))
    np.add.at(by_category, categories, by_label)
    # A seldom-used code leans on its category, and that on everyone.
    shares = everyone
    for counts in (by_category[categories], by_label):
        shares = (counts + 10 * shares) / (counts.sum(axis=1, keepdims=True) + 10)
    return np.asarray(np.log(shares / everyone).clip(-4, 3), dtype=np.float16)


def cooccurrence_vectors(usage: sparse.csr_array) -> Floats:
    """A low-rank form of the codes' positive pointwise mutual information."""
    uses, both = usage.sum(axis=0), (usage.T @ usage).tocoo()
    expected = uses[both.row] * uses[both.col] / usage.shape[0]
    both.data = np.log(both.data / (expected + 1)).clip(min=0) * (both.row != both.col)
    left, strengths, _ = randomized_svd(both.tocsr(), _COOCCURRENCE_WIDTH, random_state=0)
    # Rounded, so that the bundle compresses.
    return np.asarray((left * np.sqrt(strengths) * 32).round() / 32, dtype=np.float32)
