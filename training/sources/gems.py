"""CMS's General Equivalence Mappings between ICD-9 and ICD-10."""

from collections import defaultdict
from itertools import product
from pathlib import Path
from typing import NamedTuple


class Mapping(NamedTuple):
    approximate: bool
    alternatives: list[list[str]]  # Each is the undotted codes to use together.


def read_gems(path: Path) -> dict[str, Mapping]:
    """By undotted source code. Codes with no equivalent are left out."""
    scenarios: dict[str, dict[str, dict[str, list[str]]]] = defaultdict(dict)
    approximate = set()
    for line in path.read_text(encoding="ascii").splitlines():
        source, target, flags = line.split()
        inexact, no_map, _, scenario, choice = tuple(flags)
        if no_map == "0":
            scenarios[source].setdefault(scenario, {}).setdefault(choice, []).append(target)
        if inexact == "1":
            approximate.add(source)
    return {
        source: Mapping(
            source in approximate,
            [list(codes) for choices in found.values() for codes in product(*choices.values())],
        )
        for source, found in scenarios.items()
    }
