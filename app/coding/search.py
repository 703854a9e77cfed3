"""Finds billable codes by the start of a code, or by a clinician's words for them."""

import numpy as np

from notecoder.arrays import Floats
from notecoder.coding.coder import Coder
from notecoder.coding.match.query import QueryMatcher
from notecoder.runtime.stages import timed_stages
from notecoder.text.tokens import tokenize

# A code with 10,000 uses counts for about twice as much as one with none.
_WEIGHT_OF_USE = 0.1
# A stem's other completions share its phrases, and follow it.
_COMPLETION = 0.6
# For a title that holds every word, times the share of it that they spell.
_TITLE_BONUS = 0.5
_RECOMMENDED_FACTOR = 3
_WHOLE_TITLE_BONUS = 10  # More than any other code can score.


class CodeSearch:
    def __init__(self, coder: Coder) -> None:
        self._coder = coder
        knowledge, labels = coder.knowledge, coder.knowledge.labels
        self._notes = knowledge.phrase_finder.notes
        self._matcher = QueryMatcher(knowledge.vocabulary, knowledge.lexicon, knowledge.titles)
        self._titles = {
            leaf: " " + " ".join(tokenize(labels.titles[leaf]).words)
            for leaf in labels.billable_labels
        }
        self._stems = np.arange(len(labels))
        for leaf in labels.billable_labels:
            self._stems[leaf] = knowledge.stem_label(labels.codes[leaf])
        self._priors = (1 + _WEIGHT_OF_USE * np.log1p(labels.counts)) * labels.billable

    def find(self, query: str) -> list[int]:
        """By code with diagnoses first, or by words with the closest and most used first."""
        knowledge, labels = self._coder.knowledge, self._coder.knowledge.labels
        billable = (labels.codes[leaf] for leaf in self._titles)
        found = knowledge.system.notation.starting_with(query.strip().upper(), billable)
        if found is not None:
            found.sort(key=lambda code: (knowledge.kind_of(code) == "procedure", code))
            return [labels.index[code] for code in found]
        scores = self._fits(query) * self._priors
        if scores.any():
            scores[self._recommended(query)] *= _RECOMMENDED_FACTOR
        best_first = np.argsort(-scores, kind="stable")
        return [int(label) for label in best_first[: np.count_nonzero(scores)]]

    def _recommended(self, query: str) -> list[int]:
        """For the words as a note. Only the coder's rules know which last digit they call for."""
        with timed_stages():  # Keeps searches out of the timings of notes.
            coded = self._coder.code(query)
        index = self._coder.knowledge.labels.index
        return [index[s.code] for s in coded.frequent + coded.few_zero_shot if s.recommended]

    def _fits(self, query: str) -> Floats:
        """(labels,)"""
        words = tuple(tokenize(query).words)
        # Alone, "ms" or "all" is an abbreviation whatever its case.
        spelled_out = self._notes.phrase_words(query.upper() if len(words) == 1 else query)
        # The second reading mends slips, and is the one that the words would get in a note.
        readings = {tuple(spelled_out), tuple(self._notes.read(query).words)}
        phrased = np.max([self._matcher.fits(list(reading)) for reading in readings], axis=0)
        titled = np.max([self._title_shares(reading) for reading in readings | {words}], axis=0)
        bonus = np.where(titled == 1, _WHOLE_TITLE_BONUS, _TITLE_BONUS * titled)
        return np.asarray(np.maximum(phrased, _COMPLETION * phrased[self._stems]) + bonus)

    def _title_shares(self, words: tuple[str, ...]) -> Floats:
        """(labels,): how much of a title the words spell, if each starts one of its words."""
        shares = np.zeros(len(self._stems), dtype=np.float32)
        starts = [f" {word}" for word in words]
        letters = sum(map(len, starts))
        titles = self._titles
        for start in starts:
            titles = {leaf: title for leaf, title in titles.items() if start in title}
        for leaf, title in titles.items():
            shares[leaf] = min(letters / len(title), 1)
        return shares
