"""How well a few typed words name each label, by the phrases that notes are matched with."""

from bisect import bisect_left
from itertools import takewhile

import numpy as np

from notecoder.arrays import Floats, Ints
from notecoder.coding.match.lexicon import Lexicon, Source
from notecoder.coding.match.vocabulary import UNKNOWN, Vocabulary

_TRUST = {Source.CLINICIAN: 1.0, Source.TITLE: 0.9, Source.INDEX: 0.8}
_LEAST_TRUST = 0.6
_INDIRECT = 0.8  # For a term that a word only implies, or is only the start of.
_SHORTEST_START = 3
_UNKNOWN_WEIGHT = 5
# Of the query's weight. The rest may be detail that no code has, such as a side.
_LEAST_EXPLAINED = 0.5


class QueryMatcher:
    def __init__(self, vocabulary: Vocabulary, lexicon: Lexicon, titles: Ints) -> None:
        """`titles` is (labels, words): the terms of each title."""
        self._vocabulary, self._lexicon, self._titles = vocabulary, lexicon, titles
        weighty = lexicon.term_weights > 0
        self._words = sorted(word for word, term in vocabulary.terms.items() if weighty[term])

    def fits(self, words: list[str]) -> Floats:
        """(labels,): 1 where the words are a clinician's whole phrase, 0 where they miss."""
        lexicon, fits = self._lexicon, np.zeros(len(self._titles), dtype=np.float32)
        senses, weights = self._senses(words)
        if not len(senses):
            return fits
        meant = senses.max(axis=0)
        rows = np.flatnonzero((meant > 0)[lexicon.terms].any(axis=1))
        terms, labels = lexicon.terms[rows], lexicon.label[rows]
        term_weights = lexicon.term_weights[terms]
        covered = (meant[terms] * term_weights).sum(axis=1) / term_weights.sum(axis=1)
        # A word that the phrase lacks may be in its code's title.
        found = np.array(
            [sense[terms].any(axis=1) | sense[self._titles].any(axis=1)[labels] for sense in senses]
        )
        explained = weights @ found / weights.sum()
        is_whole_phrase = ((meant[terms] > 0) | (term_weights == 0)).all(axis=1)
        kept = found.all(axis=0) | (is_whole_phrase & (explained >= _LEAST_EXPLAINED))
        is_from = [lexicon.sources[rows] & (1 << source) > 0 for source in _TRUST]
        trust = np.select(is_from, list(_TRUST.values()), _LEAST_TRUST)
        np.maximum.at(fits, labels[kept], (covered * explained**2 * trust)[kept])
        return fits

    def _senses(self, words: list[str]) -> tuple[Floats, Floats]:
        """(words, terms): how surely each word that counts means each term. And their weights."""
        vocabulary, term_weights = self._vocabulary, self._lexicon.term_weights
        senses, weights = [], []
        for word, term in dict(zip(words, vocabulary.encode(words), strict=True)).items():
            if term != UNKNOWN and not term_weights[term]:
                continue
            others = vocabulary.implied.get(word, [])
            if term == UNKNOWN or word == words[-1]:
                others = others + self._starting_with(word)
            sense = np.zeros(len(term_weights), dtype=np.float32)
            sense[vocabulary.encode(others)] = _INDIRECT
            sense[term] = 1
            senses.append(sense * (term_weights > 0))
            weights.append(_UNKNOWN_WEIGHT if term == UNKNOWN else term_weights[term])
        return np.array(senses), np.array(weights)

    def _starting_with(self, start: str) -> list[str]:
        if len(start) < _SHORTEST_START:
            return []
        following = self._words[bisect_left(self._words, start) :]
        return list(takewhile(lambda word: word.startswith(start), following))
