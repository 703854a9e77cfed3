"""What a title adds to a condition's name: its acuity, severity, stage, level or complications.

Codes of one name are variants. "Acute gastric ulcer with hemorrhage" is the name "gastric ulcer"
with the qualifiers "acute" and "hemorrhage".
"""

import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from notecoder.code_systems.icd10cm.notation import category
from notecoder.code_systems.icd10cm.twins import without_details
from notecoder.coding.labels.space import LabelSpace

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
# Of one scale, a code has at most one value.
SCALE_OF: dict[str, str] = {v: scale for scale, values in _TABLE["scales"].items() for v in values}
_VALUES = {value: row for values in _TABLE["scales"].values() for value, row in values.items()}
_IN_TITLE = {value: re.compile(rf"\b(?:{row['title']})\b") for value, row in _VALUES.items()}
_WORDING: dict[str, str] = _TABLE["complications"] | {v: row["note"] for v, row in _VALUES.items()}
_REWORDED = [(re.compile(old), new) for old, new in _TABLE["reworded"].items()]
_KINDRED = {head: heads.split() for heads in _TABLE["kindred"] for head in heads.split()}
_CLAUSE = re.compile(r",|\b(?=with(?:out)?\b)")
_SAYS_NOTHING = frozenset("unspecified other specified of the and or in at site region".split())
_LONGEST_STEM = 7


class Variant(NamedTuple):
    name: frozenset[str]
    qualifiers: frozenset[str]


def wording(qualifier: str) -> str:
    """The pattern by which a note states it."""
    return _WORDING.get(qualifier) or re.escape(qualifier)


def is_known(qualifier: str) -> bool:
    """Its other wordings are listed, so that a note which has none of them does not state it."""
    return qualifier in _WORDING


def variant(labels: LabelSpace, code: str) -> Variant:
    return _read(code, labels.title(code))


def variants(labels: LabelSpace, code: str) -> dict[str, frozenset[str]]:
    """The qualifiers of each stem of this one's name, itself among them."""
    name = variant(labels, code).name
    heads = _KINDRED.get(category(code), [category(code)])
    stems = (stem for head in heads for stem in _stems_under(labels, labels.index[head]))
    read = {stem: variant(labels, stem) for stem in (code, *stems)}
    return {stem: found.qualifiers for stem, found in read.items() if found.name == name}


def _stems_under(labels: LabelSpace, label: int) -> Iterator[str]:
    if labels.billable[label] and labels.stems[label] == label:
        yield labels.codes[label]
    for child in labels.children[label]:
        # The long categories are long by their sides and seventh characters.
        if len(labels.codes[child]) < _LONGEST_STEM or labels.stems[child] == child:
            yield from _stems_under(labels, child)


@lru_cache(maxsize=16384)
def _read(code: str, title: str) -> Variant:
    title = without_details(code, title)
    for old, new in _REWORDED:
        title = old.sub(new, title)
    name, qualifiers = set[str](), set[str]()
    for clause in map(str.strip, _CLAUSE.split(title)):
        if clause.startswith("without"):
            continue
        for value, pattern in _IN_TITLE.items():
            clause, times = pattern.subn("", clause)
            qualifiers |= {value} if times else set()
        if clause.startswith("with "):
            parts = re.split(r"\band\b", clause.removeprefix("with "))
            qualifiers |= {" ".join(part.split()) for part in parts} - {""}
        else:
            name.update(re.findall(r"\w+", clause))
    return Variant(frozenset(name - _SAYS_NOTHING), frozenset(qualifiers))
