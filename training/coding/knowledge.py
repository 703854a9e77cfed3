"""Writes all that a coding bundle holds besides learned weights."""

from dataclasses import asdict, fields
from typing import Any

from notecoder.coding.knowledge import STORED_KEYS, Knowledge
from notecoder.runtime.bundle_writer import BundleWriter


def write_knowledge(knowledge: Knowledge, writer: BundleWriter) -> None:
    writer.table(
        "labels", {f.name: getattr(knowledge.labels, f.name) for f in fields(knowledge.labels)}
    )
    writer.table("code_tables", _stored(knowledge.tables))
    writer.table("vocabulary", asdict(knowledge.vocabulary))
    writer.arrays("lexicon", _stored(knowledge.lexicon))
    writer.arrays("label_facts", _stored(knowledge.facts))
    writer.arrays("titles", {"terms": knowledge.titles})


def _stored(part: object) -> dict[str, Any]:
    return {STORED_KEYS.get(name, name): value for name, value in vars(part).items()}
