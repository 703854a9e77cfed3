"""The ICD-10-CM indexes, and the tables of drugs and neoplasms. Their codes may be partial."""

import csv
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from notecoder.training.sources.index_terms import IndexEntry, follow_references, without_brackets


def read_index(root: Element) -> list[IndexEntry]:
    """An entry's codes are its own and its manifestation's, or a table's six cells."""
    entries = (entry for term in root.iter("mainTerm") for entry in _nested(term, ()))
    return list(follow_references(entries))


def _nested(term: Element, above: tuple[str, ...]) -> Iterator[IndexEntry]:
    title = term.find("title")
    path = (*above, without_brackets("".join(title.itertext())) if title is not None else "")
    cells = [*term.findall("code"), *term.findall("manif"), *term.findall("cell")]
    codes = tuple(_code(cell.text or "") for cell in cells)
    yield IndexEntry(path, codes if any(codes) else (), term.findtext("see", ""))
    for subterm in term.findall("term"):
        yield from _nested(subterm, path)


def read_index_csv(text: str) -> list[IndexEntry]:
    """The same index as one row a term, with its depth."""
    entries = []
    path: tuple[str, ...] = ()
    for row in csv.DictReader(text.splitlines()):
        path = (*path[: int(row["Level"])], without_brackets(row["Term"]))
        entries.append(IndexEntry(path, (_code(row["Code"]),) if row["Code"] else (), row["See"]))
    return list(follow_references(entries))


def _code(cell: str) -> str:
    return cell.strip().rstrip("-.")
