"""Finds billable codes by the start of a code, or by a clinician's words for them."""

import datetime
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from notecoder.arrays import Floats, Ints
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
# Words name an operation if both a procedure and a status fit them this well, as they do "CABG".
_OPERATION_FIT = 0.65
_SURE_SCORE = 0.8  # Unless the coder is this sure of a disease, as it is of "ESRD".
_COMPLICATION_FACTOR = 0.5
_WHOLE_TITLE_BONUS = 10  # More than any other code can score.
# "Fracture" is in 20,000 twins' titles, of which only the most used can reach a reply.
_MOST_TWINS_READ = 1000


def _spaced(text: str) -> str:
    return " " + " ".join(tokenize(text).words)


class CodeSearch:
    """Its indexes are built by the first search, so that they do not delay start-up."""

    def __init__(self, coder: Coder) -> None:
        self._coder, self._labels = coder, coder.knowledge.labels
        self._notes = coder.knowledge.phrase_finder.notes

    def find(self, query: str, date: datetime.date, limit: int) -> list[int]:
        """By code with diagnoses first, or by words with the closest and most used first."""
        codes = self._by_code(query, date)
        # Some words are shaped like the start of a code.
        if codes is None or (not codes and not query.strip()[:1].isdecimal()):
            codes = self._by_words(query, date)
        found: dict[int, None] = {}
        for code in codes:
            found[self._labels.index[code]] = None
            if len(found) == limit:
                break
        return list(found)

    def _by_code(self, query: str, date: datetime.date) -> Iterable[str] | None:
        knowledge, labels = self._coder.knowledge, self._labels
        billable = (labels.codes[leaf] for leaf in labels.billable_labels)
        found = knowledge.system.notation.starting_with(query.strip().upper(), billable)
        if found is None:
            return None
        found.sort(key=lambda code: (knowledge.kind_of(code) == "procedure", code))
        return [code for code in found if labels.is_valid(code, date)]

    def _by_words(self, query: str, date: datetime.date) -> Iterator[str]:
        fits = self._fits(query)
        scores = fits * self._priors
        if scores.any():
            recommended = self._recommended(query, date)
            if complications := self._complications(fits, recommended):
                scores[complications] *= _COMPLICATION_FACTOR
            scores[list(recommended.keys() - complications)] *= _RECOMMENDED_FACTOR
        scored = np.flatnonzero(scores)
        for label in scored[np.argsort(-scores[scored], kind="stable")]:
            yield from self._labels.valid_forms(self._labels.codes[label], date)[:1]

    def _recommended(self, query: str, date: datetime.date) -> dict[int, float]:
        """For the words as a note. Only the coder's rules know which last digit they call for."""
        with timed_stages():  # Keeps searches out of the timings of notes.
            coded = self._coder.code(query, date=date)
        index = self._labels.index
        suggested = coded.frequent + coded.few_zero_shot
        return {index[s.code]: s.score for s in suggested if s.recommended}

    def _complications(self, fits: Floats, recommended: dict[int, float]) -> list[int]:
        """If the words name an operation, the diseases whose wordings only mention it."""
        knowledge = self._coder.knowledge

        def role(label: int) -> str:
            if knowledge.facts.kind(label) == "procedure":
                return "procedure"
            return "status" if knowledge.system.is_status(self._labels.codes[label]) else "disease"

        fitting = set(map(role, np.flatnonzero(fits >= _OPERATION_FIT).tolist()))
        sure = {role(label) for label, score in recommended.items() if score >= _SURE_SCORE}
        if "disease" in sure or not {"procedure", "status"} <= fitting:
            return []
        # A whole title is asked for by name.
        partial = np.flatnonzero((fits > 0) & (fits < _WHOLE_TITLE_BONUS)).tolist()
        return [label for label in partial if role(label) == "disease"]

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
        shares = np.zeros(len(self._labels), dtype=np.float32)
        starts = [f" {word}" for word in words]
        letters = sum(map(len, starts))
        families = self._family_words
        for start in starts:
            families = {head: text for head, text in families.items() if start in text}
        for leaf, title in self._titles_in(families):
            if all(start in title for start in starts):
                shares[leaf] = min(letters / len(title), 1)
        return shares

    def _titles_in(self, families: dict[int, str]) -> Iterator[tuple[int, str]]:
        labels, read = self._labels, 0
        for head in sorted(families, key=lambda head: -labels.counts[head]):
            title, has_twins, _ = families[head].partition("\n")
            yield head, title
            if has_twins and read < _MOST_TWINS_READ:
                twins = labels.twins(labels.codes[head])[1:]
                read += len(twins)
                yield from ((labels.index[twin], _spaced(labels.title(twin))) for twin in twins)

    @cached_property
    def _family_words(self) -> dict[int, str]:
        """By stem: its title, and on a second line the words that its stored twins add."""
        labels, texts = self._labels, {}
        for leaf in labels.billable_labels:
            if not labels.stems or labels.stems[leaf] == leaf:
                title, *others = map(labels.title, labels.twins(labels.codes[leaf]))
                texts[leaf] = _spaced(title)
                if others:
                    added = set(" ".join(others).split()).difference(title.split())
                    texts[leaf] += "\n" + _spaced(" ".join(sorted(added)))
        return texts

    @cached_property
    def _matcher(self) -> QueryMatcher:
        knowledge = self._coder.knowledge
        return QueryMatcher(knowledge.vocabulary, knowledge.lexicon, knowledge.titles)

    @cached_property
    def _stems(self) -> Ints:
        """(labels,)"""
        stems = np.arange(len(self._labels))
        for leaf in self._labels.billable_labels:
            stems[leaf] = self._coder.knowledge.stem_label(self._labels.codes[leaf])
        return stems

    @cached_property
    def _priors(self) -> Floats:
        labels = self._labels
        return np.asarray((1 + _WEIGHT_OF_USE * np.log1p(labels.counts)) * labels.billable)
