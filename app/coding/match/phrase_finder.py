"""From text to its words, their terms and the lexicon's phrases that they match."""

from dataclasses import dataclass, replace

import numpy as np

from notecoder.arrays import Ints
from notecoder.coding.match.lexicon import Lexicon
from notecoder.coding.match.matcher import Matcher
from notecoder.coding.match.matches import Matches
from notecoder.coding.match.vocabulary import Vocabulary
from notecoder.reader.reader import Reader
from notecoder.reader.reading import Reading
from notecoder.runtime.stages import stage
from notecoder.text.abbreviations import Abbreviations
from notecoder.text.assertion import NOT_THE_CASE, PLANNED
from notecoder.text.note import Note, NoteReader
from notecoder.text.spelling import Speller


@dataclass(frozen=True)
class MatchedNote:
    note: Note  # With the reader's flags in place of the cue words'.
    reading: Reading
    terms: Ints
    matches: Matches

    def affirmed_positions(self) -> Ints:
        """Plans count, because they name the disease that they are for."""
        return np.flatnonzero(self.note.flags & NOT_THE_CASE & ~PLANNED == 0)


class PhraseFinder:
    def __init__(self, vocabulary: Vocabulary, lexicon: Lexicon, reader: Reader) -> None:
        self._reader = reader
        self._vocabulary = vocabulary
        abbreviations = Abbreviations(vocabulary.abbreviations)
        known = [*vocabulary.terms, *vocabulary.other_words, *abbreviations.known]
        self.notes = NoteReader(abbreviations, Speller(vocabulary.spellings, known))
        self._matcher = Matcher(lexicon, vocabulary)

    def find(self, text: str) -> MatchedNote:
        with stage("read"):
            note = self.notes.read(text)
            terms = self._vocabulary.encode(note.words)
        with stage("reader"):
            reading = self._reader(note)
            note = replace(note, flags=reading.flags())
        with stage("candidates"):
            return MatchedNote(note, reading, terms, self._matcher.match(note, terms))
