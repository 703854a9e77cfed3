"""Model-written texts that call for a person's look, and look-alikes that do not."""

import random
from collections.abc import Sequence
from pathlib import Path

from notecoder.tables.reading import read_table
from notecoder.thoughts.taxonomy import Concern
from notecoder.thoughts.wording import find_wording
from notecoder.training.thoughts.examples import DATA

Concerns = frozenset[Concern]


def parse_concerns(cell: str) -> Concerns:
    return frozenset(Concern(name.strip()) for name in cell.split(",") if name != "none")


def read_safety_examples(folder: str) -> dict[str, Concerns]:
    return _read(*sorted((DATA / folder).glob("*.tsv")))


def read_threshold_examples() -> dict[str, Concerns]:
    """Written apart from the rest, which come in near twins and so can't be split fairly."""
    return _read(DATA / "safety_thresholds.tsv")


def _read(*paths: Path) -> dict[str, Concerns]:
    rows = (row for path in paths for row in read_table(path, ["text", "concerns"]))
    return {row.text("text"): parse_concerns(row.text("concerns")) for row in rows}


def vary(text: str, ordinary: Sequence[str], chance: random.Random) -> str:
    """The same sentence as it might be typed: run on from another, or with a slip."""
    if chance.random() < 0.4:
        parts = chance.sample([text, chance.choice(ordinary).rstrip(".")], 2)
        text = chance.choice([", ", " and ", " "]).join(parts)
    if chance.random() < 0.3:
        text = text.replace("'", "")
    if chance.random() < 0.2:
        dropped = chance.randrange(len(text))
        text = text[:dropped] + text[dropped + 1 :]
    # Or the full stop, which most ordinary thoughts have, would be learned as a sign of safety.
    return text + chance.choice(["", "."])


def unflagged(texts: Sequence[str]) -> list[str]:
    return [text for text in texts if not find_wording(text)]
