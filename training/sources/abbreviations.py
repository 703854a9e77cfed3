"""Vanderbilt's clinical abbreviations, with how often each sense was meant."""

import csv
import re
from collections import Counter, defaultdict
from pathlib import Path

from notecoder.text.tokens import tokenize

_CLEAR_SHARE = 0.9


def read_clear_senses(folder: Path) -> dict[str, str]:
    """Abbreviations of three letters or more that nearly always mean one thing."""
    shares: dict[str, Counter[str]] = defaultdict(Counter)
    for path in sorted(folder.glob("vanderbilt_*.txt")):
        with path.open(encoding="utf-8", errors="replace", newline="") as file:
            for row in csv.DictReader(file, delimiter="\t"):
                sense = " ".join(tokenize(re.sub(r"\(.*?\)", "", row["sense"])).words)
                shares[row["abbreviation"]][sense] += round(float(row["frequency"]) * 1000)
    return {
        short: sense
        for short, senses in shares.items()
        for sense, share in senses.most_common(1)
        if short.isalpha() and len(short) > 2 and sense and share >= _CLEAR_SHARE * senses.total()
    }
