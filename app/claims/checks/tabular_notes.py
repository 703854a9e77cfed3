"""The tabular list's notes that a code inherits."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from notecoder.coding.claim_tables import Codes
from notecoder.coding.knowledge import Knowledge


class Citation(NamedTuple):
    heading: str  # What the note stands under.
    written: str  # One code, or one range.
    codes: Codes


def citations(knowledge: Knowledge, notes: Mapping[str, str], code: str) -> Iterator[Citation]:
    """From the code's own note up to its chapter's."""
    labels, code_set = knowledge.labels, knowledge.system.billing.tables.code_set
    for label in sorted(labels.with_headings([labels.index[code]]), reverse=True):
        for written in notes.get(heading := labels.codes[label], "").split():
            # A range that takes in the code itself is about something else.
            if code not in (codes := code_set(written)):
                yield Citation(heading, written, codes)


def category_label(knowledge: Knowledge, code: str) -> int:
    """The highest of its headings that is still in its category."""
    labels, categories = knowledge.labels, knowledge.facts.category
    label = labels.index[code]
    while above := [p for p in labels.parents[label] if categories[p] == categories[label]]:
        label = above[0]
    return label
