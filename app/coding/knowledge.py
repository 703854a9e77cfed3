"""All that finds a note's mentions: a coding bundle's compiled tables, and the reader."""

import datetime
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from notecoder.arrays import Bools, Ints
from notecoder.coding.code_system import CodeSystem
from notecoder.coding.labels.edits import Edits
from notecoder.coding.labels.facts import PROCEDURE, Kind, LabelFacts
from notecoder.coding.labels.space import LabelSpace
from notecoder.coding.labels.tables import CodeTables
from notecoder.coding.match.lexicon import Lexicon
from notecoder.coding.match.phrase_finder import PhraseFinder
from notecoder.coding.match.vocabulary import PADDING, Vocabulary
from notecoder.reader.reader import Reader, default_reader
from notecoder.runtime.bundle import Bundle

_COMMONEST = 600
# Fields that a bundle's files hold under another key. Every format so far has these keys.
STORED_KEYS = {
    "code_also": "companions",
    "same_phrase_labels": "namesakes",
    "better_sourced_labels": "better_namesakes",
    "age_log_ratio": "age_fit",
    "cooccurrence": "company",
}


def _fields(stored: dict[str, Any]) -> dict[str, Any]:
    field_of = {key: name for name, key in STORED_KEYS.items()}
    return {field_of.get(key, key): value for key, value in stored.items()}


@dataclass(frozen=True)
class Knowledge:
    system: CodeSystem
    edition: str
    labels: LabelSpace
    tables: CodeTables
    vocabulary: Vocabulary
    lexicon: Lexicon
    facts: LabelFacts
    titles: Ints  # (labels, words): the terms of each title.
    reader: Reader = field(default_factory=default_reader)
    extra_codes: frozenset[str] = frozenset()  # A site's own, which no payer knows.

    @classmethod
    def load(cls, bundle: Bundle, system: CodeSystem, reader: Reader) -> "Knowledge":
        return cls(
            system,
            bundle.coding.edition,
            LabelSpace(**bundle.table("labels")),
            CodeTables(**_fields(bundle.table("code_tables"))),
            Vocabulary(**bundle.table("vocabulary")),
            Lexicon(**_fields(bundle.arrays("lexicon"))),
            LabelFacts(**_fields(bundle.arrays("label_facts"))),
            bundle.arrays("titles")["terms"],
            reader,
        )

    def kind_of(self, code: str) -> Kind:
        return self.facts.kind(self.labels.index[code])

    def stem_label(self, code: str) -> int:
        """The label that is matched and ranked in this code's place."""
        return self.labels.index[self.system.stem_of(self.labels, code)]

    @cached_property
    def phrase_finder(self) -> PhraseFinder:
        return PhraseFinder(self.vocabulary, self.lexicon, self.reader)

    @cached_property
    def commonest_labels(self) -> Ints:
        """The network reads every note for these. All labels would cost many times the request."""
        ranked = np.flatnonzero(self.facts.ranked)
        return ranked[np.argsort(-self.facts.log_uses[ranked], kind="stable")[:_COMMONEST]]

    @cached_property
    def in_network(self) -> Bools:
        """(labels,): twins would swamp the graph, so a bundle may store no title terms for them."""
        return np.asarray(self.titles[:, 0] != PADDING)

    @cached_property
    def network_edges(self) -> Ints:
        edges = self.labels.edges
        return edges[self.in_network[edges].all(axis=1)]

    def without_form_on(self, date: datetime.date) -> Bools:
        """(labels,): the stems for which that day's code set has no code at all."""
        labels = self.labels
        if (code_set := labels.code_set_on(date)) not in self._without_form:
            lacking = np.zeros(len(labels), dtype=bool)
            for code in labels.lifetimes.keys() - labels.stand_ins.keys():
                if self.facts.ranked[stem := labels.index[code]]:
                    lacking[stem] = not any(labels.valid_forms(t, date) for t in labels.twins(code))
            self._without_form[code_set] = lacking
        return self._without_form[code_set]

    @cached_property
    def _without_form(self) -> dict[int, Bools]:
        return {}

    @cached_property
    def plannable(self) -> Bools:
        """(labels,): procedures, and the statuses that they or a new drug would bring about."""
        statuses = np.zeros(len(self.labels), dtype=bool)
        for label in np.flatnonzero(self.facts.ranked).tolist():
            statuses[label] = self.system.is_status(self.labels.codes[label])
        return np.asarray(statuses | (self.facts.role == PROCEDURE))

    @cached_property
    def edits(self) -> Edits:
        return Edits(self.tables.edits, self.labels)
