"""The parts of a coding bundle that are compiled from tables, not learned."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from notecoder.arrays import Bools, Ints
from notecoder.code_systems.icd9cm.notation import STATUSES
from notecoder.coding.code_tables import CodeTables
from notecoder.coding.edits import Edits
from notecoder.coding.label_facts import PROCEDURE, LabelFacts
from notecoder.coding.labels import LabelSpace
from notecoder.coding.lexicon import Lexicon
from notecoder.coding.reading import Reader
from notecoder.coding.vocabulary import Vocabulary
from notecoder.runtime.bundle import Bundle, BundleError


@dataclass(frozen=True)
class Knowledge:
    labels: LabelSpace
    tables: CodeTables
    vocabulary: Vocabulary
    lexicon: Lexicon
    facts: LabelFacts
    titles: Ints  # (labels, words): the terms of each title.
    code_system: str = "icd9cm"
    edition: str = "v32"

    @classmethod
    def load(cls, bundle: Bundle) -> "Knowledge":
        if (name := bundle.coding.code_system) != "icd9cm":
            raise BundleError(bundle.folder, f"its code system '{name}' needs a newer notecoder")
        return cls(
            LabelSpace(**bundle.table("labels")),
            CodeTables(**bundle.table("code_tables")),
            Vocabulary(**bundle.table("vocabulary")),
            Lexicon(**bundle.arrays("lexicon")),
            LabelFacts(**bundle.arrays("label_facts")),
            bundle.arrays("titles")["terms"],
            name,
            bundle.coding.edition,
        )

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.vocabulary, self.lexicon)

    @cached_property
    def plannable(self) -> Bools:
        """(labels,): procedures, and the statuses that they or a new drug would bring about."""
        statuses = np.array([code in STATUSES for code in self.labels.codes])
        return np.asarray(statuses | (self.facts.role == PROCEDURE))

    @cached_property
    def edits(self) -> Edits:
        return Edits(self.tables.edits, self.labels)
