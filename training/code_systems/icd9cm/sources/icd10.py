"""The ICD-10-CM index and tabular list, for their newer wording."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from notecoder.training.sources.index_terms import (
    IndexEntry,
    follow_references,
    without_brackets,
)


def read_icd10_terms(archive: Path) -> list[IndexEntry]:
    """Index entries, then titles and inclusion terms. Codes are undotted, and may be partial."""
    with zipfile.ZipFile(archive) as files:
        index, tabular = (
            ElementTree.fromstring(files.read(name))
            for part in ("_index_", "_tabular_")
            for name in files.namelist()
            if part in name and name.endswith(".xml")
        )
    entries = [entry for term in index.iter("mainTerm") for entry in _nested(term, ())]
    return [*follow_references(entries), *_titles(tabular)]


def _nested(term: Element, above: tuple[str, ...]) -> Iterator[IndexEntry]:
    path = (*above, without_brackets(term.findtext("title", "")))
    code = _undotted(term.findtext("code", ""))
    yield IndexEntry(path, (code,) if code else (), term.findtext("see", ""))
    for subterm in term.findall("term"):
        yield from _nested(subterm, path)


def _titles(tabular: Element) -> Iterator[IndexEntry]:
    for diagnosis in tabular.iter("diag"):
        code = _undotted(diagnosis.findtext("name", ""))
        for wording in [*diagnosis.findall("desc"), *diagnosis.findall("inclusionTerm/note")]:
            yield IndexEntry((without_brackets(wording.text or ""),), (code,))


def _undotted(code: str) -> str:
    return code.replace(".", "").rstrip("-")
