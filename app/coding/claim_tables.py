"""What a code system's conventions ask of a whole claim, read from a TOML file of its own."""

import tomllib
from collections.abc import Callable, Container
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

Codes = Container[str]


class Companion(NamedTuple):
    codes: Codes
    needs: Codes  # Any one of these.
    what: str
    is_required: bool
    beside: Codes | None  # It is asked for only on a claim with one of these too.


class Pair(NamedTuple):
    one: Codes
    other: Codes
    why: str = ""

    def has(self, first: str, second: str) -> bool:
        return first in self.one and second in self.other

    def holds(self, first: str, second: str) -> bool:
        """In either order."""
        return self.has(first, second) or self.has(second, first)


@dataclass(frozen=True)
class ClaimTables:
    code_set: Callable[[str], Codes]  # Reads the ranges that the tabular list's notes cite.
    companions: list[Companion]
    conflicts: list[Pair]  # Codes that contradict each other, though no note says so.
    excluded: list[Pair]  # Exclusion notes that the bundle lacks.
    loose: list[Pair]  # An exclusion between these is for a person to judge.
    firm: list[Pair]  # And between these it never is.
    unrelated: list[Pair]  # And between these it is about something else.
    diseases: Codes  # Those that a manifestation could be due to.
    incidental: Codes  # Notes cite these for most patients, if they apply, which is seldom.
    lead_with_second: Codes  # The editor takes these as principal, given any other diagnosis.

    @classmethod
    def read(cls, path: Path, code_set: Callable[[str], Codes]) -> "ClaimTables":
        table = tomllib.loads(path.read_text(encoding="utf-8"))

        def companion(row: dict[str, Any], is_required: bool) -> Companion:
            beside = code_set(row["beside"]) if "beside" in row else None
            codes, needs = code_set(row["codes"]), code_set(row["needs"])
            return Companion(codes, needs, row["what"], is_required, beside)

        def pairs(name: str) -> list[Pair]:
            return [Pair(code_set(a), code_set(b), *why) for a, b, *why in table.get(name, ())]

        return cls(
            code_set,
            [companion(row, True) for row in table["required"]]
            + [companion(row, False) for row in table["expected"]],
            pairs("conflicts"),
            pairs("excluded"),
            pairs("loose"),
            pairs("firm"),
            pairs("unrelated"),
            code_set(table["diseases"]),
            code_set(table["incidental"]),
            code_set(table["lead_with_second"]),
        )
