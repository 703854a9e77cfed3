"""Compiles the open data into all that a coding bundle holds besides learned weights."""

from dataclasses import asdict

from notecoder.coding.knowledge import Knowledge
from notecoder.coding.titles import title_terms
from notecoder.runtime.bundle_writer import BundleWriter
from notecoder.text.abbreviations import Abbreviations
from notecoder.text.note import NoteReader
from notecoder.training.coding.label_facts import compile_facts, compile_tables
from notecoder.training.coding.lexicon import Wording, compile_lexicon, compile_wordings
from notecoder.training.coding.open_data import OpenData
from notecoder.training.coding.phrases import collect_phrases


def compile_knowledge(data: OpenData, english_words: list[str]) -> tuple[Knowledge, list[Wording]]:
    labels = data.labels
    notes = data.mtsamples + data.case_reports
    wordings, vocabulary = compile_wordings(
        collect_phrases(data), labels, notes, data.abbreviations, english_words
    )
    tables = compile_tables(data, NoteReader(Abbreviations(vocabulary.abbreviations)))
    lexicon = compile_lexicon(wordings, labels, vocabulary)
    facts = compile_facts(labels, tables, data.discharges)
    return Knowledge(
        labels, tables, vocabulary, lexicon, facts, title_terms(labels.titles, vocabulary)
    ), wordings


def write_knowledge(knowledge: Knowledge, writer: BundleWriter) -> None:
    writer.table("labels", asdict(knowledge.labels))
    writer.table("code_tables", asdict(knowledge.tables))
    writer.table("vocabulary", asdict(knowledge.vocabulary))
    writer.arrays("lexicon", vars(knowledge.lexicon))
    writer.arrays("label_facts", vars(knowledge.facts))
    writer.arrays("titles", {"terms": knowledge.titles})
