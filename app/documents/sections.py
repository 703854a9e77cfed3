"""The titled sections of a C-CDA document or a FHIR Composition -> lines."""

import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from notecoder.documents.document import on_one_line
from notecoder.documents.lines import Line
from notecoder.runtime.interruption import stopping_point
from notecoder.text.sections import ONE_PARAGRAPH, section_named

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_HEADING_OF_CODE = {code: heading for heading, codes in _TABLE.items() for code in codes.split()}
_PLANNED = "Planned procedures"


@dataclass(frozen=True)
class Section:
    title: str
    codes: list[str]  # One may be LOINC's, among a site's own.
    lines: list[Line]
    parts: list["Section"]


def section_lines(sections: Iterable[Section]) -> Iterator[Line]:
    for section in sections:
        stopping_point()
        heading = heading_for(section.title, section.codes)
        if section_named(heading) in ONE_PARAGRAPH:
            # As rows, so that not even a subsection named "Diagnosis" ends it.
            body = [Line(line.text.removeprefix("- "), "row") for line in _flattened(section)]
        elif heading == _PLANNED:
            body = [Line(f"Planned: {line.text}", "row") for line in _flattened(section)]
        else:
            body = [*section.lines, *section_lines(section.parts)]
        if any(line.text for line in body):
            yield Line(heading, "heading")
            yield from body


def heading_for(title: str, codes: list[str]) -> str:
    """Sites title their sections as they like, so the code decides where the two differ."""
    title = on_one_line(title)
    standard = next(filter(None, map(_HEADING_OF_CODE.get, codes)), None)
    if standard == _PLANNED or (standard and section_named(standard) != section_named(title)):
        return standard
    return title


def _flattened(section: Section) -> Iterator[Line]:
    yield from (line for line in section.lines if line.text)
    for part in section.parts:
        if title := on_one_line(part.title):
            yield Line(title)
        yield from _flattened(part)
