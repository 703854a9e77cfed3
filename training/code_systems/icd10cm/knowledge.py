"""Compiles the open data into all that an ICD-10 bundle holds besides learned weights."""

from collections.abc import Iterable

import numpy as np

from notecoder.arrays import Ints
from notecoder.code_systems.icd10cm.notation import kind_of
from notecoder.code_systems.icd10cm.system import ICD10CM
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.space import LabelSpace
from notecoder.coding.labels.tables import CodeTables
from notecoder.coding.labels.titles import title_terms
from notecoder.coding.match.lexicon import Source
from notecoder.coding.match.vocabulary import PADDING, Vocabulary
from notecoder.text.abbreviations import Abbreviations
from notecoder.text.note import NoteReader
from notecoder.training.code_systems.icd10cm import drugs, phrases
from notecoder.training.code_systems.icd10cm.label_facts import compile_facts
from notecoder.training.code_systems.icd10cm.open_data import DATA, EDITION, OpenData
from notecoder.training.code_systems.icd10cm.procedure_phrases import (
    procedure_names,
    procedure_phrases,
)
from notecoder.training.code_systems.icd10cm.tabular_notes import tabular_notes
from notecoder.training.coding.lexicon import (
    Phrase,
    Wording,
    compile_lexicon,
    compile_wordings,
    without_everyday_words,
)
from notecoder.training.coding.phrase_text import read_phrase_lists, synonym_phrases


def compile_knowledge(data: OpenData, english_words: list[str]) -> tuple[Knowledge, list[Wording]]:
    labels, borrowed, stems = data.labels, data.borrowed, phrases.StemFinder(data.labels)
    wordings, vocabulary = compile_wordings(
        collect_phrases(data, stems), labels, borrowed.notes, borrowed.abbreviations, english_words
    )
    wordings = without_everyday_words(wordings, borrowed.notes)
    reader = NoteReader(Abbreviations(vocabulary.abbreviations))
    tables = CodeTables(
        edits={**data.editor.edits, "poa_exempt": data.poa_exempt},
        drugs=drugs.drug_table(drugs.drug_rows(data.drugs, stems), drugs.newer_rows(stems), reader),
        code_also={},
        icd10cm={},
        icd9cm=borrowed.to_icd9(labels),
        procedure_names=procedure_names(labels, reader),
        **tabular_notes(data.tabular),
    )
    ranked = np.zeros(len(labels), dtype=bool)
    ranked[[wording.label for wording in wordings]] = True
    facts = compile_facts(labels, tables, ranked, data.rates, borrowed.discharges(labels))
    lexicon = compile_lexicon(wordings, labels, facts.category, vocabulary)
    titles = network_titles(labels, np.flatnonzero(ranked).tolist(), vocabulary, stems)
    return Knowledge(ICD10CM, EDITION, labels, tables, vocabulary, lexicon, facts, titles), wordings


def clinician_phrases() -> list[Phrase]:
    lists = read_phrase_lists(sorted((DATA / "phrases").glob("*.tsv")))
    return [Phrase(text, code, Source.CLINICIAN) for code, text in lists]


def collect_phrases(data: OpenData, stems: phrases.StemFinder) -> list[Phrase]:
    labels = data.labels
    own_stems = (
        labels.codes[leaf] for leaf in labels.billable_labels if labels.stems[leaf] == leaf
    )
    found = [
        *clinician_phrases(),
        *phrases.title_phrases(labels, (c for c in own_stems if kind_of(c) == "diagnosis")),
        *phrases.index_phrases(data.index),
        *phrases.inclusion_phrases(data.tabular),
        *phrases.neoplasm_phrases(data.neoplasms),
        *drugs.drug_phrases(drugs.drug_rows(data.drugs, stems) | drugs.newer_rows(stems)),
    ]
    known = [*stems.place(found), *procedure_phrases(data.read("procedure_index"), labels)]
    # A borrowed phrase may name a finer code here, so it gives way to any other source's.
    pairs = ((phrase.text, phrase.code) for phrase in data.borrowed.phrases(labels))
    known += stems.place(synonym_phrases(pairs, known, Source.BORROWED))
    return [*known, *stems.place(synonym_phrases(data.synonyms, known))]


def network_titles(
    labels: LabelSpace, ranked: Iterable[int], vocabulary: Vocabulary, stems: phrases.StemFinder
) -> Ints:
    """(labels, words), for the ranked labels and their headings. The other rows are empty."""
    kept = sorted(labels.with_headings(ranked))
    terms = title_terms([stems.shared_title(labels.codes[label]) for label in kept], vocabulary)
    titles = np.full((len(labels), terms.shape[1]), PADDING, dtype=terms.dtype)
    titles[kept] = terms
    return titles
