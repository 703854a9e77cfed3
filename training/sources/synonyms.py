"""Other names for conditions, from NLM's list and the Disease Ontology."""

import gzip
import json
import lzma
import re
from collections.abc import Iterator
from pathlib import Path

_NAME = re.compile(r'^(?:name: (.+)|synonym: "(.+)" EXACT)', re.MULTILINE)
_NLM_FIELDS = {"icd9cm": "term_icd9_code", "icd10cm": "icd10cm_codes"}


def read_synonyms(open_data: Path, system: str) -> list[tuple[str, str]]:
    """Each name, with its code, from whichever of the two files are there."""
    readers = {"nlm_conditions.json.xz": read_nlm_conditions, "doid.obo.gz": read_disease_ontology}
    files = ((open_data / "synonyms" / name, read) for name, read in readers.items())
    return [pair for path, read in files if path.exists() for pair in read(path, system)]


def read_nlm_conditions(path: Path, system: str) -> Iterator[tuple[str, str]]:
    for condition in json.loads(lzma.decompress(path.read_bytes())):
        if code := condition.get(_NLM_FIELDS[system]):
            names = (condition["primary_name"], *condition["synonyms"])
            yield from ((name, code) for name in names)


def read_disease_ontology(path: Path, system: str) -> Iterator[tuple[str, str]]:
    """Each exact name of a disease that has just one code."""
    reference = re.compile(rf"^xref: {system.upper()}:(\S+)", re.MULTILINE)
    for term in gzip.decompress(path.read_bytes()).decode().split("\n\n"):
        if len(codes := reference.findall(term)) == 1 and "is_obsolete: true" not in term:
            yield from ((name or synonym, codes[0]) for name, synonym in _NAME.findall(term))
