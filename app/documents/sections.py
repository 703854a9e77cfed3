"""The titled sections of a C-CDA document or a FHIR Composition -> lines."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from notecoder.documents import section_items as items
from notecoder.documents.document import Document, on_one_line
from notecoder.documents.lines import Line, laid_out
from notecoder.runtime.interruption import stopping_point
from notecoder.text.sections import ONE_PARAGRAPH, section_named

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_HEADING_OF_CODE = {code: heading for heading, codes in _TABLE.items() for code in codes.split()}
_PLANNED = "Planned procedures"
# The lists whose items need care, by their LOINC code or else their title.
_LISTS = {
    "problems": ("11450-4", re.compile(r"(?:\w+ )*problems?(?: list)?")),
    "procedures": ("47519-4", re.compile(r"(?:history of )?procedures")),
    "immunizations": ("11369-6", re.compile(r"(?:immuni[sz]ation|vaccin\w+)(?:s| history)?")),
    "directives": ("42348-3", re.compile(r"advanced? (?:care )?directives?")),
}
_REWORDINGS = {"immunizations": items.as_vaccine, "directives": items.as_directive}
_HISTORIES = {
    "problems": ("Past medical history", items.is_past_problem),
    "procedures": ("Past surgical history", items.is_past_procedure),
}
_LONGEST_TITLE = 80


@dataclass(frozen=True)
class Section:
    title: str
    codes: list[str]  # One may be LOINC's, among a site's own.
    lines: list[Line]
    parts: list["Section"]


def sections_read(sections: list[Section], earliest_care: date | None) -> Document:
    """What is dated before `earliest_care` is the patient's history."""
    text = laid_out(_lines(map(_standing, sections), earliest_care))
    return Document(text).noting("omitted_text" if any(map(_has_error, sections)) else None)


def lists_procedures(title: str, codes: list[str]) -> bool:
    return _list_kind(title, codes) == "procedures"


def _list_kind(title: str, codes: list[str]) -> str:
    by_code = (kind for kind, (code, _) in _LISTS.items() if code in codes)
    title = title.strip()[:_LONGEST_TITLE].rstrip(":").lower()
    by_title = (kind for kind, (_, name) in _LISTS.items() if name.fullmatch(title))
    return next(by_code, None) or next(by_title, "")


def _has_error(section: Section) -> bool:
    stopping_point()
    return any(map(items.is_in_error, section.lines)) or any(map(_has_error, section.parts))


def _standing(section: Section) -> Section:
    stopping_point()
    lines = [items.with_plain_status(line) for line in section.lines if not items.is_in_error(line)]
    return replace(section, lines=lines, parts=list(map(_standing, section.parts)))


def _lines(sections: Iterable[Section], earliest_care: date | None) -> Iterator[Line]:
    for section in sections:
        stopping_point()
        heading = heading_for(section.title, section.codes)
        if section_named(heading) in ONE_PARAGRAPH:
            # As items, so that not even a subsection named "Diagnosis" ends it.
            yield from _headed(heading, map(_listed, _flattened(section)))
        elif heading == _PLANNED:
            yield from _headed(heading, map(items.as_planned, _flattened(section)))
        else:
            lines, history = _worded(section, earliest_care)
            yield from _headed(heading, [*lines, *_lines(section.parts, earliest_care)])
            yield from history


def _worded(section: Section, earliest_care: date | None) -> tuple[list[Line], list[Line]]:
    """Its own lines, and those that belong under a heading of the patient's history."""
    kind = _list_kind(section.title, section.codes) if section.lines else ""
    if kind in _REWORDINGS:
        return list(map(_REWORDINGS[kind], section.lines)), []
    if kind not in _HISTORIES or not earliest_care:
        return section.lines, []
    heading, is_past = _HISTORIES[kind]
    lines, past = items.parted(section.lines, lambda line: is_past(line, earliest_care))
    return lines, _headed(heading, past)


def _headed(heading: str, lines: Iterable[Line]) -> list[Line]:
    body = list(lines)
    return [Line(heading, "heading"), *body] if any(line.text for line in body) else []


def _listed(line: Line) -> Line:
    return line if line.kind in ("row", "columns") else Line(line.text, "row")


def heading_for(title: str, codes: list[str]) -> str:
    """Sites title their sections as they like, so the code decides where the two differ."""
    title = on_one_line(title)
    standard = next(filter(None, map(_HEADING_OF_CODE.get, codes)), None)
    if not standard:
        return title
    agrees = standard != _PLANNED and 0 != section_named(title) == section_named(standard)
    return title if agrees else standard


def _flattened(section: Section) -> Iterator[Line]:
    yield from (line for line in section.lines if line.text)
    for part in section.parts:
        if title := on_one_line(part.title):
            yield Line(title)
        yield from _flattened(part)
