"""Compiles the open data into all that a coding bundle holds besides learned weights."""

from notecoder.code_systems.icd9cm.system import ICD9CM
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.titles import title_terms
from notecoder.text.abbreviations import Abbreviations
from notecoder.text.note import NoteReader
from notecoder.training.code_systems.icd9cm.label_facts import compile_facts, compile_tables
from notecoder.training.code_systems.icd9cm.open_data import EDITION, OpenData
from notecoder.training.code_systems.icd9cm.phrases import collect_phrases
from notecoder.training.coding.lexicon import Wording, compile_lexicon, compile_wordings


def compile_knowledge(data: OpenData, english_words: list[str]) -> tuple[Knowledge, list[Wording]]:
    labels = data.labels
    notes = data.mtsamples + data.case_reports
    wordings, vocabulary = compile_wordings(
        collect_phrases(data), labels, notes, data.abbreviations, english_words
    )
    tables = compile_tables(data, NoteReader(Abbreviations(vocabulary.abbreviations)))
    facts = compile_facts(labels, tables, data.discharges)
    lexicon = compile_lexicon(wordings, labels, facts.category, vocabulary)
    titles = title_terms(labels.titles, vocabulary)
    return Knowledge(ICD9CM, EDITION, labels, tables, vocabulary, lexicon, facts, titles), wordings
