"""The rules' tables, from the TOML files beside this one, and the tabular list's notes."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from notecoder.code_systems.icd10cm.code_sets import CodeSet, code_set
from notecoder.coding.labels.space import LabelSpace

Value = TypeVar("Value")


def read_table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def by_codes(table: Mapping[str, Value]) -> list[tuple[CodeSet, Value]]:
    return [(CodeSet(codes), value) for codes, value in table.items()]


def code_pairs(table: dict[str, str]) -> list[tuple[CodeSet, CodeSet]]:
    return [(CodeSet(first), CodeSet(second)) for first, second in table.items()]


def tabular_note(labels: LabelSpace, notes: Mapping[str, str], code: str) -> CodeSet:
    """The codes that a note names, under this code or any heading up to its chapter."""
    headings = sorted(labels.with_headings([labels.index[code]]))
    return code_set(" ".join(notes.get(labels.codes[heading], "") for heading in headings))


EXPLAINED_SYMPTOMS = code_pairs(read_table("symptoms"))
