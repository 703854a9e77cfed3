"""How often the reader agrees with the marks."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from notecoder.reader.answers import ATTRIBUTES, Status
from notecoder.reader.reader import Reader
from notecoder.text.assertion import NOT_THE_CASE
from notecoder.text.note import Note
from notecoder.training.reader.lessons import words_of
from notecoder.training.reader.marks import MarkedText

_OWN = (Status.PRESENT, Status.PROBABLE, Status.PAST)


def measure(reader: Reader, texts: Iterable[tuple[MarkedText, Note]]) -> dict[str, float]:
    """Ruled out means any word of the mention, as in matching."""
    right: dict[str, list[bool]] = {}
    for marked, note in texts:
        reading, uncued = reader(note), reader(replace(note, flags=note.flags * 0))
        flags = {"reader": reading.flags(), "uncued": uncued.flags(), "cues": note.flags}
        for mark in marked.marks:
            if not (words := list(range(len(note.words))[words_of(mark, note)])):
                continue
            checks = {"status": reading.chances[words].mean(axis=0).argmax() == mark.status}
            for name, found in flags.items():
                is_kept = not (found[words] & NOT_THE_CASE).any()
                is_own = mark.status in _OWN
                checks[f"{name}_{'keeps' if is_own else 'rules_out'}"] = is_kept == is_own
            if mark.attributes is not None:
                for name, value in reading.attributes(words).items():
                    if value or not mark.attributes.isdisjoint(ATTRIBUTES[name]):
                        checks[name] = value in mark.attributes
            for name, holds in checks.items():
                right.setdefault(name, []).append(holds)
    shares = {name: round(float(np.mean(checks)), 3) for name, checks in sorted(right.items())}
    return {"mentions": len(right["status"])} | shares
