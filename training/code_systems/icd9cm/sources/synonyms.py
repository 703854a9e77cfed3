"""Other names for conditions, from NLM's list and the Disease Ontology."""

import gzip
import json
import lzma
import re
from collections.abc import Iterator
from pathlib import Path

_NAME = re.compile(r'^(?:name: (.+)|synonym: "(.+)" EXACT)', re.MULTILINE)
_CODE = re.compile(r"^xref: ICD9CM:(\S+)", re.MULTILINE)


def read_nlm_conditions(path: Path) -> Iterator[tuple[str, str]]:
    """Each name, with its code."""
    for condition in json.loads(lzma.decompress(path.read_bytes())):
        if code := condition["term_icd9_code"]:
            names = (condition["primary_name"], *condition["synonyms"])
            yield from ((name, code) for name in names)


def read_disease_ontology(path: Path) -> Iterator[tuple[str, str]]:
    """Each exact name of a disease that has just one code, with that code."""
    for term in gzip.decompress(path.read_bytes()).decode().split("\n\n"):
        if len(codes := _CODE.findall(term)) == 1 and "is_obsolete: true" not in term:
            yield from ((name or synonym, codes[0]) for name, synonym in _NAME.findall(term))
