"""The rules' tables, from the TOML files beside this one."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from notecoder.code_systems.icd9cm.code_sets import CodeSet, code_set

Value = TypeVar("Value")


def read_table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def by_codes(table: Mapping[str, Value]) -> list[tuple[CodeSet, Value]]:
    return [(CodeSet(codes), value) for codes, value in table.items()]


def code_pairs(table: dict[str, str]) -> list[tuple[CodeSet, CodeSet]]:
    return [(CodeSet(first), CodeSet(second)) for first, second in table.items()]


def tabular_note(notes: dict[str, str], code: str) -> CodeSet:
    """The codes that a note names, under this code or under a heading above it."""
    return code_set(" ".join([notes.get(code[:end], "") for end in range(2, len(code) + 1)]))


EXPLAINED_SYMPTOMS = code_pairs(read_table("symptoms"))
