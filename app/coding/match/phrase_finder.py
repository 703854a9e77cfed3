"""Text as one model reads it: words, terms and the phrases that they match."""

from dataclasses import dataclass

import numpy as np

from notecoder.arrays import Ints
from notecoder.coding.match.lexicon import Lexicon
from notecoder.coding.match.matcher import Matcher, Matches
from notecoder.coding.match.vocabulary import Vocabulary
from notecoder.runtime.stages import stage
from notecoder.text.abbreviations import Abbreviations
from notecoder.text.assertion import FAMILY, HYPOTHETICAL, NEGATED, PLANNED
from notecoder.text.note import Note, NoteReader
from notecoder.text.spelling import Speller

# What is said under one of these is not true of the patient.
NOT_THE_CASE = NEGATED | FAMILY | HYPOTHETICAL | PLANNED


@dataclass(frozen=True)
class Reading:
    note: Note
    terms: Ints
    matches: Matches

    def affirmed_positions(self) -> Ints:
        """Plans count, because they name the disease that they are for."""
        return np.flatnonzero(self.note.flags & NOT_THE_CASE & ~PLANNED == 0)


class Reader:
    def __init__(self, vocabulary: Vocabulary, lexicon: Lexicon) -> None:
        self._vocabulary = vocabulary
        abbreviations = Abbreviations(vocabulary.abbreviations)
        known = [*vocabulary.terms, *vocabulary.other_words, *abbreviations.known]
        self.notes = NoteReader(abbreviations, Speller(vocabulary.spellings, known))
        self._matcher = Matcher(lexicon, vocabulary)

    def read(self, text: str) -> Reading:
        with stage("read"):
            note = self.notes.read(text)
            terms = self._vocabulary.encode(note.words)
        with stage("candidates"):
            return Reading(note, terms, self._matcher.match(note, terms))
