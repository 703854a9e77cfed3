"""The ICD-10-PCS index: operations with the start of their codes, and body parts' other names."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element


class Operation(NamedTuple):
    path: tuple[str, ...]  # The main term, and those under it.
    start: str  # A table's three characters, or more.


def read_operations(root: Element) -> list[Operation]:
    return [found for term in root.iter("mainTerm") for found in _operations(term, ())]


def read_other_names(root: Element) -> list[tuple[str, str]]:
    """Each name of a body part or a device, with the one that the tables use."""
    return [
        (term.findtext("title", ""), use.text)
        for term in root.iter("mainTerm")
        for use in term.iter("use")
        if use.text
    ]


def _operations(term: Element, above: tuple[str, ...]) -> Iterator[Operation]:
    path = (*above, title) if (title := term.findtext("title")) else above
    for holder in (term, *term.findall("see")):
        for cell in holder:
            if cell.tag in ("code", "codes", "tab") and cell.text:
                yield Operation(path, cell.text.strip())
    for subterm in term.findall("term"):
        yield from _operations(subterm, path)
