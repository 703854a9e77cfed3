"""The ICD-9-CM disease, procedure and external-cause indexes, and the table of drugs."""

import re
from collections.abc import Iterator
from pathlib import Path

from notecoder.training.code_systems.icd9cm.sources.rtf import CODE, Line, read_lines
from notecoder.training.sources.index_terms import (
    IndexEntry,
    follow_references,
    without_brackets,
)

_TWIPS_A_LEVEL = 360
_CODED = re.compile(rf"(.*?)\s+({CODE})(?:\s*\[({CODE})\].*)?")
_REFERENCE = re.compile(r"\s*(?:-+|\xad|–|—)\s*(see also|see|omit code|code to)\b(.*)", re.I)
_NOTE = re.compile(r"Notes?\b")


def read_index(archive: Path) -> list[IndexEntry]:
    return list(follow_references(_entries(_join_wrapped(read_lines(archive)))))


def _entries(lines: Iterator[Line]) -> Iterator[IndexEntry]:
    path: list[str] = []
    for line in lines:
        level = line.twips // _TWIPS_A_LEVEL
        text, *cells = (cell.strip() for cell in line.text.split("\t"))
        text, see, codes = without_brackets(text), "", tuple(cells)
        if coded := _CODED.fullmatch(text):
            text, codes = coded[1], tuple(filter(None, coded.groups()[1:]))
        if reference := _REFERENCE.search(text):
            text, see = text[: reference.start()], reference[2]
        path[level:] = [text.rstrip("*")]
        yield IndexEntry(tuple(path), codes, see)


def _join_wrapped(lines: list[Line]) -> Iterator[Line]:
    """Drops notes, and rejoins the table rows whose text runs over several lines."""
    held: Line | None = None
    in_note = False
    for line in lines:
        is_main_term = bool(re.search(rf"^[A-Z].*(?: {CODE}| - see .*)$", line.text))
        in_note = line.twips == 0 and not is_main_term and (in_note or bool(_NOTE.match(line.text)))
        if in_note:
            continue
        if held and (line.text.startswith("(") or held.text.count("(") > held.text.count(")")):
            finished = re.search(rf"\s{CODE}\b[^(]*$", without_brackets(held.text))
            if not finished and line.twips >= held.twips:
                held = Line(held.twips, f"{held.text} {line.text}")
                continue
        if held:
            yield held
        held = line
    if held:
        yield held
