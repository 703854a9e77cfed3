"""Reads texts whose mentions are marked in line, as in `No {fever|denied}`."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from notecoder.coding.encounter import Setting
from notecoder.reader.answers import Status

DATA = Path(__file__).with_name("data")
NOTES = Path(__file__).parents[1] / "data" / "notes"

_MARK = re.compile(r"\{([^{}|\n]+)\|([^{}\n]*)\}")
_QUOTED = re.compile(r'\w+="[^"]*"')


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    status: Status
    attributes: frozenset[str] | None = None  # None where they were not marked.
    codes: tuple[tuple[str, str], ...] = ()  # In ICD-9-CM and ICD-10. "-" is none.


@dataclass(frozen=True)
class MarkedText:
    text: str
    marks: tuple[Mark, ...]


@dataclass(frozen=True)
class MarkedNote(MarkedText):
    setting: Setting


def parse(item: str) -> MarkedText:
    text, marks, done = "", [], 0
    for found in _MARK.finditer(item):
        text += item[done : found.start()]
        status, *rest = _QUOTED.sub("", found[2]).split()
        pairs = (word.strip("=*").partition("/") for word in rest if word.startswith("="))
        marks.append(
            Mark(
                len(text),
                len(text := text + found[1]),
                Status[status.upper()],
                frozenset(word for word in rest if not word.startswith("=")),
                tuple((icd9, icd10) for icd9, _, icd10 in pairs),
            )
        )
        done = found.end()
    return MarkedText(text + item[done:], tuple(marks))


def read_snippets() -> list[MarkedText]:
    return [parse(item) for item in _items(DATA / "snippets")]


def read_notes() -> list[MarkedNote]:
    """Each opens with a line such as `# inpatient 67 female discharge_summary`."""
    notes = []
    for item in _items(NOTES):
        first_line, _, body = item.partition("\n")
        marked = parse(body)
        setting: Setting = "inpatient" if "inpatient" in first_line.split() else "outpatient"
        notes.append(MarkedNote(marked.text, marked.marks, setting))
    return notes


def read_transcriptions(mtsamples: Iterable[str]) -> list[MarkedText]:
    """The repository holds their marks as offsets, under their hashes, and not their text."""
    texts = {sha256(text): text for text in mtsamples}
    lines = (DATA / "mtsamples.jsonl").read_text(encoding="utf-8").splitlines()
    return [
        MarkedText(
            texts[row["sha256"]],
            tuple(Mark(start, end, Status[name.upper()]) for start, end, name in row["mentions"]),
        )
        for row in map(json.loads, lines)
        if row["sha256"] in texts
    ]


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _items(folder: Path) -> Iterator[str]:
    for path in sorted(folder.glob("*.txt")):
        items = re.split(r"(?m)^%%$", path.read_text(encoding="utf-8"))
        yield from (item.strip("\n") for item in items if item.strip())
