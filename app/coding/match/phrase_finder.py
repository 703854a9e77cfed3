"""From text to its words, their terms and the lexicon's phrases that they match."""

from dataclasses import dataclass

import numpy as np

from notecoder.arrays import Ints
from notecoder.coding.match.lexicon import Lexicon
from notecoder.coding.match.matcher import Matcher
from notecoder.coding.match.matches import Matches
from notecoder.coding.match.vocabulary import Vocabulary
from notecoder.runtime.stages import stage
from notecoder.text.abbreviations import Abbreviations
from notecoder.text.assertion import FAMILY, HYPOTHETICAL, NEGATED, PLANNED
from notecoder.text.note import Note, NoteReader
from notecoder.text.spelling import Speller

# What is said under one of these is not true of the patient.
NOT_THE_CASE = NEGATED | FAMILY | HYPOTHETICAL | PLANNED


@dataclass(frozen=True)
class MatchedNote:
    note: Note
    terms: Ints
    matches: Matches

    def affirmed_positions(self) -> Ints:
        """Plans count, because they name the disease that they are for."""
        return np.flatnonzero(self.note.flags & NOT_THE_CASE & ~PLANNED == 0)


class PhraseFinder:
    def __init__(self, vocabulary: Vocabulary, lexicon: Lexicon) -> None:
        self._vocabulary = vocabulary
        abbreviations = Abbreviations(vocabulary.abbreviations)
        known = [*vocabulary.terms, *vocabulary.other_words, *abbreviations.known]
        self.notes = NoteReader(abbreviations, Speller(vocabulary.spellings, known))
        self._matcher = Matcher(lexicon, vocabulary)

    def find(self, text: str) -> MatchedNote:
        with stage("read"):
            note = self.notes.read(text)
            terms = self._vocabulary.encode(note.words)
        with stage("candidates"):
            return MatchedNote(note, terms, self._matcher.match(note, terms))
