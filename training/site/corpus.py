"""Reads each training note once, and keeps only its terms. Words that are new may become terms."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from notecoder.arrays import Ints
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.match.candidates import PLAIN_QUALITY
from notecoder.coding.match.vocabulary import PADDING, UNKNOWN, Vocabulary
from notecoder.text.assertion import NOT_THE_CASE
from notecoder.training.coding.real_notes import Lesson, labels_to_score
from notecoder.training.coding.synthetic import filler_terms
from notecoder.training.reports import track
from notecoder.training.site.notes import SiteNote

# A word that fewer patients' notes have may be a name.
LEAST_PATIENTS = 5
_MOST_NEW_WORDS = 30_000
_FILLER_NOTES = 1000
_LONGEST = 4000


@dataclass(frozen=True, slots=True)
class ReadNote:
    note: SiteNote
    clauses: Ints  # The terms that the note affirms, with PADDING between clauses.
    scored: Ints
    right: list[int]
    unmatched: set[int]  # The right labels that no known phrase names.

    @property
    def terms(self) -> Ints:
        return np.extract(self.clauses != PADDING, self.clauses)[:_LONGEST]

    def length(self) -> int:
        return len(self.clauses)

    def lesson(self) -> Lesson:
        return Lesson(self.terms, self.scored, self.right)


@dataclass(frozen=True)
class Corpus:
    notes: list[ReadNote]
    vocabulary: Vocabulary
    filler: Ints


def read_corpus(notes: Sequence[SiteNote], knowledge: Knowledge, new_words: bool = True) -> Corpus:
    known = len(knowledge.vocabulary)
    # Until all are counted, each unknown word has a term past the vocabulary's end.
    trial_terms: dict[str, int] = {}
    patients: Counter[int] = Counter()
    read: list[ReadNote] = []
    filler = [np.array([UNKNOWN])]
    patient = ""
    patients_terms: set[int] = set()
    for note in track(sorted(notes, key=lambda note: note.patient), "Reading"):
        matched_note = knowledge.phrase_finder.find(note.text)
        if len(read) % (len(notes) // _FILLER_NOTES + 1) == 0:
            filler.append(filler_terms([matched_note]))
        terms, matches = matched_note.terms.astype(np.int32), matched_note.matches
        if note.patient != patient:
            patient, patients_terms = note.patient, set()
        for position in np.flatnonzero(terms == UNKNOWN).tolist():
            if new_words and _could_be_a_term(word := matched_note.note.words[position]):
                terms[position] = term = trial_terms.setdefault(word, known + len(trial_terms))
                patients[term] += term not in patients_terms
                patients_terms.add(term)
        affirmed = matched_note.affirmed_positions()
        ends = (np.diff(matched_note.note.clause[affirmed]) > 0) | (np.diff(affirmed) > 1)
        clauses = np.insert(terms[affirmed], np.flatnonzero(ends) + 1, PADDING)
        right = note.labelled().right_labels(knowledge)
        plain = matches.label[
            (matches.quality >= PLAIN_QUALITY) & (matches.flags & NOT_THE_CASE == 0)
        ]
        unmatched = set(right).difference(plain.tolist())
        read.append(ReadNote(note, clauses, labels_to_score(right, matches), right, unmatched))

    common = {t for t, count in patients.most_common(_MOST_NEW_WORDS) if count >= LEAST_PATIENTS}
    joining = sorted(word for word, term in trial_terms.items() if term in common)
    vocabulary = knowledge.vocabulary.with_words(joining)
    final = np.concatenate([np.arange(known), vocabulary.encode(list(trial_terms))])
    for entry in read:
        entry.clauses[:] = final[entry.clauses]
    return Corpus(read, vocabulary, np.concatenate(filler))


def _could_be_a_term(word: str) -> bool:
    """Not a date, a dose or a record number."""
    return sum(map(str.isdigit, word)) <= min(2, len(word) // 2)
