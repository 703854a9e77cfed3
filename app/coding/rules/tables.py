"""The rules' tables, from the TOML files beside this one."""

import tomllib
from pathlib import Path
from typing import Any

from app.codes.icd9 import CodeSet


def read_table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def code_pairs(table: dict[str, str]) -> list[tuple[CodeSet, CodeSet]]:
    return [(CodeSet(first), CodeSet(second)) for first, second in table.items()]


def tabular_note(notes: dict[str, str], code: str) -> CodeSet:
    """The codes that a note names, under this code or under a heading above it."""
    return CodeSet(" ".join(notes.get(code[:end], "") for end in range(2, len(code) + 1)))


EXPLAINED_SYMPTOMS = code_pairs(read_table("symptoms"))
