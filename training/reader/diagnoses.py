"""Lists of bare diagnoses. Without them, the reader takes an unfamiliar name for a denial."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence

from notecoder.reader.answers import Status
from notecoder.text.abbreviations import Abbreviations
from notecoder.text.note import NoteReader
from notecoder.training.reader.marks import Mark, MarkedText

_LISTS_AN_EPOCH = 3000
_LENGTHS = (1, 1, 1, 2, 3, 4)
_OPENINGS = ("", "", "", "Dx: ", "Impression: ", "Assessment:\n", "Diagnoses:\n")
_ITEMS = (("", ". "), ("", ". "), ("", "\n"), ("", "; "), ("- ", "\n"), ("{}. ", "\n"))
_QUALIFIED = re.compile(r"\b(?:no|not|without|w/o|declin\w+|refus\w+|after|post|previous)\b", re.I)


def bare_diagnoses(names: Iterable[str]) -> list[MarkedText]:
    """The names that hold no denial, history or other cue of their own."""
    read = NoteReader(Abbreviations({})).read
    return [
        MarkedText(name, (Mark(0, len(name), Status.PRESENT),))
        for name in names
        if not _QUALIFIED.search(name) and not read(name).flags.any()
    ]


def diagnosis_lists(diagnoses: Sequence[MarkedText], chance: random.Random) -> Iterator[MarkedText]:
    for _ in range(min(_LISTS_AN_EPOCH, len(diagnoses))):
        text, marks = chance.choice(_OPENINGS), []
        bullet, ending = chance.choice(_ITEMS)
        for number, name in enumerate(chance.choices(diagnoses, k=chance.choice(_LENGTHS)), 1):
            text += bullet.format(number)
            marks.append(Mark(len(text), len(text := text + name.text), Status.PRESENT))
            text += ending
        yield MarkedText(text.rstrip("\n; "), tuple(marks))
