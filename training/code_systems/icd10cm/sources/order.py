"""CMS's order files: every code and heading of one year, with its title."""

from typing import NamedTuple

from notecoder.code_systems.icd10cm.notation import dotted, table_heading


class Listed(NamedTuple):
    billable: bool
    title: str


def read_diagnoses(text: str) -> dict[str, Listed]:
    return {dotted(code): listed for code, listed in _lines(text)}


def read_procedures(text: str) -> dict[str, Listed]:
    return {c if listed.billable else table_heading(c): listed for c, listed in _lines(text)}


def _lines(text: str) -> list[tuple[str, Listed]]:
    lines = filter(str.strip, text.splitlines())
    return [(line[6:13].strip(), Listed(line[14] == "1", line[77:].strip())) for line in lines]
