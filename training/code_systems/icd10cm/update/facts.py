"""What the ranker is told of each new label."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from notecoder.arrays import Ints, extended
from notecoder.code_systems.icd10cm.code_sets import SYMPTOMS
from notecoder.code_systems.icd10cm.notation import category, kind_of
from notecoder.code_systems.icd10cm.twins import without_details
from notecoder.coding.labels.facts import (
    PAIR_BASE,
    PAIRS,
    LabelFacts,
)
from notecoder.coding.labels.space import LabelSpace
from notecoder.training.code_systems.icd10cm.label_space import role_of
from notecoder.training.code_systems.icd10cm.update.likeness import predecessor

_MARKS = ("unspecified", r"^other|\bother specified|not elsewhere", r"\bwith\b", "without")
_MOST_USES = 5  # A code that is carved out of a common one is itself rare.


def updated_facts(facts: LabelFacts, labels: LabelSpace, stems: list[int]) -> LabelFacts:
    """`stems` are the labels that become ranked."""
    known, new = len(facts.ranked), labels.codes[len(facts.ranked) :]
    columns = {
        name: extended(column, np.zeros((len(new), *column.shape[1:])))
        for name, column in vars(facts).items()
        if name not in PAIRS
    }
    numbers = dict(zip(map(_head, labels.codes), facts.category.tolist(), strict=False))
    unseen = sorted({*map(_head, new)} - numbers.keys())
    numbers |= {head: number for number, head in enumerate(unseen, facts.category.max() + 1)}
    columns["category"][known:] = [numbers[_head(code)] for code in new]
    columns["role"][known:] = [role_of(code) for code in new]
    columns["symptom"][known:] = [code in SYMPTOMS for code in new]
    columns["parent"][known:] = [(above or [-1])[0] for above in labels.parents[known:]]

    lookalikes = _Lookalikes(facts, labels)
    heirs = defaultdict(list)
    category_uses = np.bincount(columns["category"], np.expm1(columns["log_uses"]))
    for stem in stems:
        like, uses = lookalikes.nearest(stem), 0.0
        columns["traits"][stem] = facts.traits[like]
        if (code := predecessor(labels.codes[stem], labels)) is not None:
            heirs[like := labels.stems[labels.index[code]]].append(stem)
            uses = min(float(np.expm1(facts.log_uses[like])) / 2, _MOST_USES)
        for name in ("principal_share", "age_log_ratio", "cooccurrence"):
            columns[name][stem] = columns[name][like]
        columns["ranked"][stem], columns["log_uses"][stem] = True, np.log1p(uses)
        columns["parent"][stem] = _branching_parent(stem, labels)
        # The last two traits are always these.
        share = (uses + 0.5) / (category_uses[columns["category"][stem]] + uses + 2)
        columns["traits"][stem, -2:] = uses == 0, share
    columns |= {name: _with_heirs(getattr(facts, name), heirs) for name in PAIRS}
    return replace(facts, **columns)


def _head(code: str) -> tuple[str, str]:
    return kind_of(code), category(code)


class _Lookalikes:
    """Traits are copied from the nearest stem with the same kind of title. Working them out anew
    would tie the update to the release that trained the bundle."""

    def __init__(self, facts: LabelFacts, labels: LabelSpace) -> None:
        self._labels = labels
        self._by_key: dict[tuple[object, ...], int] = {}
        for stem in np.flatnonzero(facts.ranked).tolist():
            self._by_key |= dict.fromkeys(self._keys(stem), stem)

    def nearest(self, stem: int) -> int:
        return next(self._by_key[key] for key in self._keys(stem) if key in self._by_key)

    def _keys(self, label: int) -> list[tuple[object, ...]]:
        """The most telling first."""
        code = self._labels.codes[label]
        title, role = without_details(code, self._labels.titles[label]), role_of(code)
        marks = (code in SYMPTOMS, *(bool(re.search(mark, title)) for mark in _MARKS))
        alike = [(role, code[:end], marks) for end in (5, 3, 2, 1)]
        return [*alike, (role, code[0]), (role,), ()]


def _branching_parent(stem: int, labels: LabelSpace) -> int:
    """Its nearest heading that is over more than its own twins."""
    heading, above = -1, labels.parents[stem]
    while above:
        heading, above = above[0], labels.parents[above[0]]
        if any(labels.stems[leaf] != stem for leaf in labels.billable_under(heading)):
            break
    return heading


def _with_heirs(keys: Ints, heirs: Mapping[int, list[int]]) -> Ints:
    added = []
    for key in keys[np.isin(keys // PAIR_BASE, [*heirs]) | np.isin(keys % PAIR_BASE, [*heirs])]:
        first, second = divmod(int(key), PAIR_BASE)
        added += [heir * PAIR_BASE + second for heir in heirs.get(first, [])]
        added += [first * PAIR_BASE + heir for heir in heirs.get(second, [])]
    return np.union1d(keys, np.array(added, dtype=keys.dtype))
