"""California's counts of codes, and CDC's table of each new code's predecessors."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import openpyxl

_CODE = re.compile(r"\b[A-Z][\dA][\dA-Z](?:\.[\dA-Z]{1,4})?")


def read_counts(paths: Iterable[Path]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for code, _, count in (row for path in paths for row in _rows(path)):
        if isinstance(count, int) and isinstance(code, str) and not code.startswith("Total"):
            counts[code.strip(" .")] += count
    return counts


def read_predecessors(workbook: Path | IO[bytes]) -> dict[str, list[str]]:
    """A whole category or a range is too loose to stand in for a code."""
    return {
        code.strip(): found
        for code, _, earlier in _rows(workbook)
        if isinstance(code, str) and _CODE.fullmatch(code.strip()) and "ategor" not in str(earlier)
        if (found := _CODE.findall(str(earlier)))
    }


def _rows(workbook: Path | IO[bytes]) -> Iterator[tuple[Any, ...]]:
    for sheet in openpyxl.load_workbook(workbook, read_only=True):
        yield from sheet.iter_rows(max_col=3, values_only=True)
