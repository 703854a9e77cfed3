"""Compiles what the tabular list, the edits and the discharge survey say of each label."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import permutations

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from notecoder.arrays import Ints
from notecoder.code_systems.icd9cm.code_sets import EXTERNAL_CAUSES, SYMPTOMS, CodeSet
from notecoder.code_systems.icd9cm.completion import stem_of
from notecoder.code_systems.icd9cm.notation import category, dotted, kind_of
from notecoder.code_systems.icd9cm.rules.tables import EXPLAINED_SYMPTOMS, tabular_note
from notecoder.coding.labels.facts import (
    DIAGNOSIS,
    EXTERNAL_CAUSE,
    PAIR_BASE,
    PROCEDURE,
    LabelFacts,
)
from notecoder.coding.labels.space import LabelSpace
from notecoder.coding.labels.tables import CodeTables
from notecoder.text.note import NoteReader
from notecoder.training.code_systems.icd9cm.drugs import drug_table
from notecoder.training.code_systems.icd9cm.open_data import OpenData
from notecoder.training.coding.usage import (
    Discharge,
    age_log_ratios,
    cooccurrence_vectors,
    principal_share,
    usage_traits,
)

_KINDS_OF_CODE = """001-139, 140-209, 210-239, 240-289, 290-319, 320-389, 390-459, 460-519, 520-579,
580-629, 630-679, 680-709, 710-739, 740-759, 760-779, 780-789, 790-799, 800-959, 960-995, 996-999,
V10-V15, V16-V19, V42-V46, V58.6, V01-V91, E000-E999, 00-86, 87-99"""
_TITLE_MARKS = ("unspecified", r"^other|\bother specified|not elsewhere", r"\bwith\b", "without")
# A note that names more codes than this ("use additional code for any neoplasm") says little.
_WIDEST_NOTE = 120
# The tabular list cites these, and they name no code.
_MISPRINTS = frozenset({"E040", "V70.0-70.4"})


def compile_tables(data: OpenData, reader: NoteReader) -> CodeTables:
    def notes(name: str) -> dict[str, str]:
        cited = {code: getattr(entry, name) for code, entry in data.tabular.items()}
        return {code: " ".join(dict.fromkeys(codes)) for code, codes in cited.items() if codes}

    return CodeTables(
        edits=data.edits,
        drugs=drug_table(data, reader),
        excludes=notes("excludes"),
        code_first=notes("code_first"),
        use_additional=notes("use_additional"),
        code_also=_code_also(data, notes("use_additional")),
        icd10cm={
            dotted(code, "diagnosis"): (
                mapping.approximate,
                [[f"{c[:3]}.{c[3:]}".rstrip(".") for c in codes] for codes in mapping.alternatives],
            )
            for code, mapping in data.to_icd10.items()
        },
    )


def _code_also(data: OpenData, notes: dict[str, str]) -> dict[str, dict[str, float]]:
    operations = [[c for c in d.codes if kind_of(c) == "procedure"] for d in data.discharges]
    uses = Counter(code for codes in operations for code in codes)
    together = Counter(pair for codes in operations for pair in permutations(codes, 2))
    found: dict[str, dict[str, float]] = {}
    for (code, other), count in together.items():
        if count > max(uses[code] / 2, 10) and other in tabular_note(notes, code):
            found.setdefault(code, {})[other] = round(count / uses[code], 2)
    return found


def compile_facts(
    labels: LabelSpace, tables: CodeTables, discharges: list[Discharge]
) -> LabelFacts:
    codes = labels.codes
    ranked_as = {
        codes[leaf]: labels.index[stem_of(labels, codes[leaf])] for leaf in labels.billable_labels
    }
    ranked = np.isin(np.arange(len(labels)), list(ranked_as.values()))
    coded = [[ranked_as[code] for code in d.codes if code in ranked_as] for d in discharges]
    rows = np.repeat(np.arange(len(coded)), [len(found) for found in coded])
    usage = sparse.csr_array(
        (np.ones(len(rows)), (rows, np.concatenate(coded))), shape=(len(coded), len(labels))
    )
    uses = usage.sum(axis=0)
    leads = np.bincount([found[0] for found in coded if found], minlength=len(labels))
    categories = np.unique([category(code) for code in codes], return_inverse=True)[1]
    symptom = np.array([code in SYMPTOMS for code in codes])
    traits: list[ArrayLike] = [
        *([code in kind for code in codes] for kind in map(CodeSet, _KINDS_OF_CODE.split(","))),
        *([bool(re.search(mark, t, re.I)) for t in labels.titles] for mark in _TITLE_MARKS),
        symptom,
        np.isin(codes, tables.edits.get("principal_manifestation", [])),
        *usage_traits(uses, categories),
    ]
    pairs = _Pairs(labels, [labels.codes[label] for label in np.flatnonzero(ranked)])
    together = [*pairs.cited(tables.code_first), *pairs.cited(tables.use_additional)]
    return LabelFacts(
        ranked=ranked,
        log_uses=np.log1p(uses).astype(np.float32),
        principal_share=principal_share(uses, leads),
        age_log_ratio=age_log_ratios(
            usage, [discharge.age for discharge in discharges], categories
        ),
        cooccurrence=cooccurrence_vectors(usage),
        category=categories.astype(np.int32),
        parent=np.array([above[0] if above else -1 for above in labels.parents], np.int32),
        role=np.array([_role(code) for code in codes], np.int8),
        symptom=symptom,
        traits=np.column_stack(traits).astype(np.float16),
        excluded_by=pairs.keys(pairs.cited(tables.excludes)),
        coded_with=pairs.keys([*together, *(pair[::-1] for pair in together)]),
        explained_by=pairs.keys(
            (sign, cause)
            for signs, causes in EXPLAINED_SYMPTOMS
            for sign in pairs.members(signs)
            for cause in pairs.members(causes)
        ),
    )


def _role(code: str) -> int:
    if kind_of(code) == "procedure":
        return PROCEDURE
    return EXTERNAL_CAUSE if code in EXTERNAL_CAUSES else DIAGNOSIS


class _Pairs:
    def __init__(self, labels: LabelSpace, ranked: list[str]) -> None:
        self._labels = labels
        self._ranked = sorted(ranked)
        self.members = cache(self._members)

    def cited(self, notes: Mapping[str, str]) -> Iterator[tuple[int, int]]:
        for code, ranges in notes.items():
            cited = " ".join(part for part in ranges.split() if part not in _MISPRINTS)
            if len(others := self._members(CodeSet(cited))) <= _WIDEST_NOTE:
                yield from ((own, o) for own in self._members(CodeSet(code)) for o in others)

    def keys(self, pairs: Iterable[tuple[int, int]]) -> Ints:
        keys = [first * PAIR_BASE + second for first, second in pairs]
        return np.unique(np.array(keys, dtype=np.int64))

    def _members(self, codes: CodeSet) -> list[int]:
        return [self._labels.index[code] for code in codes.among(self._ranked)]
