"""Notes of any length, cut from the model-written discharge summaries."""

import json
import random
import re
from functools import cache
from itertools import cycle, islice
from pathlib import Path

_SUMMARIES = (
    Path(__file__).resolve().parents[1]
    / "training/code_systems/icd9cm/data/written_notes/discharge.jsonl"
)


@cache
def _summaries() -> list[str]:
    lines = _SUMMARIES.read_text(encoding="utf-8").splitlines()
    return [json.loads(line)["text"] for line in lines]


def note_of(words: int, seed: int = 0) -> str:
    summaries = random.Random(seed).sample(_summaries(), len(_summaries()))
    spaced_words = (
        word for text in cycle(summaries) for word in re.findall(r"\S+\s*", f"{text}\n")
    )
    return "".join(islice(spaced_words, words))
