"""Compiles what the tabular list, the edits and the counts say of each label."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from notecoder.arrays import Bools, Floats, Ints
from notecoder.code_systems.icd10cm.code_sets import SYMPTOMS, CodeSet
from notecoder.code_systems.icd10cm.notation import kind_of
from notecoder.code_systems.icd10cm.rules.tables import EXPLAINED_SYMPTOMS
from notecoder.code_systems.icd10cm.twins import without_details
from notecoder.coding.labels.facts import (
    PAIR_BASE,
    PROCEDURE,
    LabelFacts,
)
from notecoder.coding.labels.space import LabelSpace
from notecoder.coding.labels.tables import CodeTables
from notecoder.training.code_systems.icd10cm.label_space import role_of
from notecoder.training.coding.usage import (
    Discharge,
    age_log_ratios,
    cooccurrence_vectors,
    principal_share,
    usage_traits,
)

_KINDS_OF_DIAGNOSIS = """A00-B99, C00-C96, D00-D49, D50-E89, F01-F99, G00-G99, H00-H95, I00-I99,
J00-J99, K00-K95, L00-L99, M00-M99, N00-N99, O00-O9A, P00-P96, Q00-Q99, R00-R69, R70-R99, S00-T34,
T36-T78, T79-T88, V00-X58, Y90-Y99, V00-Y99, Z00-Z13, Z79, Z80-Z84, Z85-Z87, Z88-Z92, Z93-Z99,
Z00-Z99"""
_TITLE_MARKS = ("unspecified", r"^other|\bother specified|not elsewhere", r"\bwith\b", "without")
# A note that names more stems than this ("use additional code for any neoplasm") says little.
_WIDEST_NOTE = 120
_LEAST_PAIRED_USES = 0.5  # A million. Pairs of rarer codes would be most of the bundle.


def compile_facts(
    labels: LabelSpace,
    tables: CodeTables,
    ranked: Bools,
    rates: list[float],
    discharges: list[Discharge],
) -> LabelFacts:
    """`rates` are uses a million. The survey's `discharges` give only ages, order and company."""
    codes, stems = labels.codes, np.array(labels.stems)
    uses = np.bincount(stems, rates, len(labels)).astype(np.float64)
    coded = [[labels.index[code] for code in discharge.codes] for discharge in discharges]
    rows = np.repeat(np.arange(len(coded)), [len(found) for found in coded])
    usage = sparse.csr_array(
        (np.ones(len(rows)), (rows, np.concatenate(coded))), shape=(len(coded), len(labels))
    )
    leads = np.bincount([found[0] for found in coded if found], minlength=len(labels))
    heads = [code[:3] + "-" * (kind_of(code) == "procedure") for code in codes]
    categories = np.unique(heads, return_inverse=True)[1]
    role = np.array([role_of(code) for code in codes], np.int8)
    symptom = np.array([code in SYMPTOMS for code in codes])
    titles = [without_details(c, title) for c, title in zip(codes, labels.titles, strict=True)]
    is_surgery = np.char.startswith(codes, "0")
    traits: list[ArrayLike] = [
        *([c in kind for c in codes] for kind in map(CodeSet, _KINDS_OF_DIAGNOSIS.split(","))),
        is_surgery,
        (role == PROCEDURE) & ~is_surgery,
        *([bool(re.search(mark, title)) for title in titles] for mark in _TITLE_MARKS),
        symptom,
        np.isin(codes, tables.edits.get("principal_manifestation", [])),
        *usage_traits(uses, categories),
    ]
    pairs = _Pairs(labels, np.flatnonzero(ranked & (uses >= _LEAST_PAIRED_USES)).tolist())
    together = [*pairs.cited(tables.code_first), *pairs.cited(tables.use_additional)]
    ages = age_log_ratios(usage, [discharge.age for discharge in discharges], categories)
    return LabelFacts(
        ranked=ranked,
        log_uses=np.log1p(uses).astype(np.float32),
        principal_share=principal_share(usage.sum(axis=0), leads),
        age_log_ratio=_only(ranked, ages),
        cooccurrence=cooccurrence_vectors(usage),
        category=categories.astype(np.int32),
        parent=_branching_parents(labels),
        role=role,
        symptom=symptom,
        traits=_only(ranked, np.column_stack(traits).astype(np.float16)),
        excluded_by=pairs.keys(pairs.cited(tables.excludes)),
        coded_with=pairs.keys([*together, *(pair[::-1] for pair in together)]),
        explained_by=pairs.keys(
            (sign, cause)
            for signs, causes in EXPLAINED_SYMPTOMS
            for sign in pairs.members(signs)
            for cause in pairs.members(causes)
        ),
    )


def _only(ranked: Bools, table: Floats) -> Floats:
    """The ranker sees no other rows, and zeros compress."""
    return np.where(ranked[:, None], table, 0).astype(table.dtype)


def _branching_parents(labels: LabelSpace) -> Ints:
    """Each label's nearest heading that is over more than its own twins."""
    above = [parents[0] if parents else -1 for parents in labels.parents]
    stems_under: Counter[int] = Counter()
    for heading in {labels.stems[leaf] for leaf in labels.billable_labels}:
        while (heading := above[heading]) >= 0:
            stems_under[heading] += 1
    found = []
    for heading in above:
        while heading >= 0 and stems_under[heading] < 2 and above[heading] >= 0:
            heading = above[heading]
        found.append(heading)
    return np.array(found, np.int32)


class _Pairs:
    def __init__(self, labels: LabelSpace, stems: list[int]) -> None:
        self._labels, kept = labels, set(stems)
        leaves = (leaf for leaf in labels.billable_labels if labels.stems[leaf] in kept)
        self._codes = sorted(labels.codes[leaf] for leaf in leaves)
        self._named = cache(lambda ranges: self.members(CodeSet(ranges)))

    def members(self, codes: CodeSet) -> set[int]:
        return {self._labels.stems[self._labels.index[code]] for code in codes.among(self._codes)}

    def cited(self, notes: Mapping[str, str]) -> Iterator[tuple[int, int]]:
        for code, ranges in notes.items():
            if max(len(own := self._named(code)), len(self._named(ranges))) <= _WIDEST_NOTE:
                yield from ((one, other) for one in own for other in self._named(ranges))

    def keys(self, pairs: Iterable[tuple[int, int]]) -> Ints:
        keys = [first * PAIR_BASE + second for first, second in pairs]
        return np.unique(np.array(keys, dtype=np.int64))
