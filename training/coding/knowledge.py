"""Writes all that a coding bundle holds besides learned weights."""

from dataclasses import asdict

from notecoder.coding.knowledge import Knowledge
from notecoder.runtime.bundle_writer import BundleWriter


def write_knowledge(knowledge: Knowledge, writer: BundleWriter) -> None:
    writer.table("labels", asdict(knowledge.labels))
    writer.table("code_tables", asdict(knowledge.tables))
    writer.table("vocabulary", asdict(knowledge.vocabulary))
    writer.arrays("lexicon", vars(knowledge.lexicon))
    writer.arrays("label_facts", vars(knowledge.facts))
    writer.arrays("titles", {"terms": knowledge.titles})
