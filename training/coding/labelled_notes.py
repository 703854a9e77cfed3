"""The model-labelled notes, each in one of three fixed parts."""

import datetime
import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from notecoder.coding.encounter import Encounter, Setting
from notecoder.coding.knowledge import Knowledge

Part = Literal["held_out", "network", "ranker"]
# A fifth is held out, and the ranker never sees the notes that the network learned from.
_PARTS: tuple[Part, ...] = ("held_out", "network", "ranker", "ranker", "ranker")
_CODED_FOR = datetime.date(2026, 3, 1)  # The labels are codes of that day.


@dataclass(frozen=True)
class LabelledNote:
    text: str
    setting: Setting
    codes: list[str]
    kind: str

    @property
    def part(self) -> Part:
        return _PARTS[int(_sha256(self.text), 16) % len(_PARTS)]

    @property
    def encounter(self) -> Encounter:
        return Encounter(self.setting, date=_CODED_FOR)

    def right_labels(self, knowledge: Knowledge) -> list[int]:
        """Its codes as they are ranked, which is by their stems."""
        return [knowledge.stem_label(c) for c in self.codes if knowledge.labels.is_billable(c)]


def read_labelled_notes(folder: Path, mtsamples: Iterable[str]) -> list[LabelledNote]:
    """The repository holds the transcriptions' codes under their hashes, and not their text."""
    texts = {_sha256(text): text for text in mtsamples}
    notes = []
    for path in sorted(folder.glob("*_notes/*.jsonl")):
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            if text := row.get("text") or texts.get(row["sha256"]):
                notes.append(
                    LabelledNote(text, row["setting"], row["codes"], path.stem.split("_")[0])
                )
    return notes


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
