"""PatternReframe (Maddela et al. 2023): thoughts that crowd workers wrote, rated and reframed."""

import json
import tarfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from notecoder.errors import UserError

_ERRORS = {
    "Catastrophizing": "magnification",
    "Discounting the positive": "minimization",
    "Jumping to conclusions: mind reading": "mind_reading",
    "Jumping to conclusions: Fortune-telling": "fortune_telling",
    "Personalization": "personalization",
    "Overgeneralization": "overgeneralization",
    "Emotional reasoning": "emotional_reasoning",
    "Mental filtering": "mental_filtering",
    "Black-and-white or polarized thinking / All or nothing thinking": "black_and_white",
    "Labeling and mislabeling": "labeling",
    "Should statements": "shoulds_and_musts",
}
_MAJORITY_OF_FIVE_RATERS = 3


@dataclass(frozen=True)
class CrowdThought:
    text: str
    errors: tuple[str, ...]  # The writer's own, then any that most raters chose.
    reframes: tuple[str, ...]


def read_training_thoughts(open_data: Path) -> list[CrowdThought]:
    """`train` and `test`, less the personas of `valid`, which is kept for measuring."""
    path = open_data / "patternreframe" / "reframe_thoughts_v0.1.tar.gz"
    try:
        with tarfile.open(path) as archive:
            valid, train, test = (_split(archive, name) for name in ("valid", "train", "test"))
        held_out = {row["persona"] for row in valid}
        return [_thought(row) for row in train + test if row["persona"] not in held_out]
    except (OSError, EOFError, tarfile.TarError, KeyError, ValueError):
        raise UserError(f"{path} is missing, or is not the PatternReframe archive.") from None


def _split(archive: tarfile.TarFile, name: str) -> list[dict[str, Any]]:
    lines = archive.extractfile(f"reframe_thoughts_dataset/{name}.txt") or ()
    return [json.loads(line) for line in lines]


def _thought(row: dict[str, Any]) -> CrowdThought:
    votes = row["marked_patterns"]
    chosen = [name for name in _ERRORS if int(votes.get(name, 0)) >= _MAJORITY_OF_FIVE_RATERS]
    errors = dict.fromkeys(_ERRORS[name] for name in (row["pattern"], *chosen))
    reframes = tuple(reframe["reframe"] for reframe in row["reframes"])
    return CrowdThought(row["thought"], tuple(errors), reframes)
