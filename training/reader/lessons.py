"""Turns marked texts into rows of tokens with their right answers."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from tokenizers import Tokenizer

from notecoder.arrays import Bools, Floats, Ints
from notecoder.reader.answers import ATTRIBUTES, Status
from notecoder.reader.rows import CUE_BITS, Inputs, inputs_of
from notecoder.reader.windows import NO_WORD, windows_of
from notecoder.text.assertion import FAMILY, HISTORICAL, HYPOTHETICAL, NEGATED, PLANNED, UNCERTAIN
from notecoder.text.note import Note
from notecoder.training.reader.marks import Mark, MarkedText

UNMARKED = -100  # What cross_entropy skips.

# Drugs and the like are not marked, but rules ask after them. The cue words teach those, faintly.
_UNMARKED_WEIGHT = 0.1
_CUED = {
    NEGATED: [Status.DENIED],
    FAMILY: [Status.FAMILY, Status.OTHER],
    HYPOTHETICAL: [Status.NAMED],
    PLANNED: [Status.PLANNED, Status.PRESENT],
    UNCERTAIN: [Status.PROBABLE, Status.CONSIDERED],
    HISTORICAL: [Status.PAST, Status.PRESENT],
}
_NAME_TELLS = (Status.PAST, Status.HOMONYM)
_SWAPPED_SHARE = 0.35


@dataclass(frozen=True)
class Lesson:
    """One window. Each array has a row for each token."""

    inputs: Inputs
    statuses: Bools  # (tokens, statuses): any of these is right.
    weights: Floats
    attributes: Ints  # (tokens, attributes)

    def without_cues(self) -> "Lesson":
        hints = self.inputs.hints.copy()
        hints[:, :CUE_BITS] = 0
        return replace(self, inputs=self.inputs._replace(hints=hints))


def words_of(mark: Mark, note: Note) -> slice:
    return slice(note.ends.searchsorted(mark.start, "right"), note.starts.searchsorted(mark.end))


def lessons_of(marked: MarkedText, note: Note, tokenizer: Tokenizer) -> Iterator[Lesson]:
    statuses, weights, attributes = _answers(marked.marks, note)
    for window in windows_of(note):
        inputs = inputs_of([window], note.flags, tokenizer)
        words, is_word = inputs.words, inputs.words != NO_WORD
        if weights[words[is_word]].max() > _UNMARKED_WEIGHT:
            known = np.where(is_word[:, None], attributes[words], UNMARKED)
            yield Lesson(inputs, statuses[words], weights[words] * is_word, known)


def _answers(marks: Iterable[Mark], note: Note) -> tuple[Bools, Floats, Ints]:
    statuses = np.zeros((len(note.words), len(Status)), dtype=bool)
    statuses[note.flags == 0, Status.PRESENT] = True
    for flag, meant in _CUED.items():
        statuses[note.flags & flag > 0] |= np.isin(list(Status), meant)
    weights = np.full(len(note.words), _UNMARKED_WEIGHT, dtype=np.float32)
    attributes = np.full((len(note.words), len(ATTRIBUTES)), UNMARKED)
    placed = [(mark, words) for mark in marks if (words := words_of(mark, note)).stop > words.start]
    for mark, words in placed:
        # Its neighbours may be part of it, whatever the cues say.
        near = slice(max(words.start - 3, 0), words.stop + 3)
        statuses[near, mark.status] |= note.clause[near] == note.clause[words.start]
    for mark, words in placed:
        statuses[words] = np.arange(len(Status)) == mark.status
        # The end of "ulcer without bleeding" is denied, though it stands inside the mark.
        negated = words.start + np.flatnonzero(note.flags[words] & NEGATED)
        if len(negated) and negated[0] > words.start and note.words[negated[0] - 1] == "without":
            statuses[negated] = np.arange(len(Status)) == Status.DENIED
        weights[words] = (words.stop - words.start) ** -0.5
        if mark.attributes is not None:
            attributes[words] = attribute_answers(mark.attributes)
    return statuses, weights, attributes


def attribute_answers(stated: frozenset[str]) -> list[int]:
    return [
        next((number for number, value in enumerate(values) if value in stated), 0)
        for values in ATTRIBUTES.values()
    ]


class NameSwapper:
    """Puts other names in a snippet's marks, so that no name comes to give its status away."""

    def __init__(self, texts: Sequence[MarkedText], chance: random.Random) -> None:
        self._chance = chance
        self._names: dict[bool, list[str]] = {True: [], False: []}
        for marked in texts:
            for mark in marked.marks:
                if mark.status != Status.HOMONYM:
                    self._names["proc" in (mark.attributes or ())].append(
                        marked.text[mark.start : mark.end]
                    )

    def __call__(self, marked: MarkedText, note: Note) -> MarkedText:
        text, marks, done = "", [], 0
        for mark in marked.marks:
            text += marked.text[done : mark.start]
            name, attributes = marked.text[mark.start : mark.end], mark.attributes
            if self._may_swap(mark, note) and self._chance.random() < _SWAPPED_SHARE:
                name = self._chance.choice(self._names["proc" in (attributes or ())])
                attributes = None
            marks.append(Mark(len(text), len(text := text + name), mark.status, attributes))
            done = mark.end
        return MarkedText(text + marked.text[done:], tuple(marks))

    @staticmethod
    def _may_swap(mark: Mark, note: Note) -> bool:
        """In a history, it is the name that tells what goes on from what is over."""
        if mark.status == Status.PRESENT:
            return not (note.flags[words_of(mark, note)] & HISTORICAL).any()
        return mark.status not in _NAME_TELLS
