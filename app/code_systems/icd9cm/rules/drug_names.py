"""Finds the drug table's names in a note."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from notecoder.code_systems.icd9cm.rules.tables import read_table
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.coding.match.phrase_finder import NOT_THE_CASE
from notecoder.text.note import Note

# The table lists these as preparations, but a note means the patient's own.
_OF_THE_BODY = frozenset(read_table("causes")["of_the_body"].split())
LONGEST_DRUG_NAME = 5  # In words.


class DrugRow(NamedTuple):
    """A row of the Table of Drugs and Chemicals. "-" stands where there is no code."""

    poisoning: str
    accident: str
    therapeutic: str
    suicide: str
    assault: str
    undetermined: str


def drugs_at(sheet: Worksheet, positions: Iterable[int]) -> Iterator[tuple[DrugRow, range]]:
    """The longest name over each position, so a calcium channel blocker is not calcium."""
    note, drugs, found = sheet.note, sheet.tables.drugs, range(0)
    for position in positions:
        if position in found or note.flags[position] & NOT_THE_CASE:
            continue
        for span in _spans_over(note, position):
            name = " ".join(note.words[span.start : span.stop])
            row = drugs.get(name) or drugs.get(name.removesuffix("s"))
            if row and name not in _OF_THE_BODY and _is_whole(note, span):
                yield DrugRow(*row), (found := span)
                break


def _spans_over(note: Note, position: int) -> Iterator[range]:
    for length in range(LONGEST_DRUG_NAME, 0, -1):
        for first in range(max(position - length + 1, 0), position + 1):
            if first + length <= len(note.words):
                yield range(first, first + length)


def _is_whole(note: Note, span: range) -> bool:
    """In one clause, and no piece of an abbreviation, as "angiotensin" is of ACE."""
    first, last = span[0], span[-1]
    cut_before = first > 0 and note.starts[first - 1] == note.starts[first]
    cut_after = span.stop < len(note.words) and note.starts[span.stop] == note.starts[last]
    return note.clause[first] == note.clause[last] and not (cut_before or cut_after)
