"""Finds a site's own wordings: a few words that go with a code where no known phrase does."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import binom

from notecoder.arrays import Bools, Ints
from notecoder.coding.match.vocabulary import PADDING, UNKNOWN, Vocabulary
from notecoder.training.coding.lexicon import NEVER_MATCHED
from notecoder.training.reports import track
from notecoder.training.site.corpus import LEAST_PATIENTS, Corpus, ReadNote

_LONGEST = 3
_TERM_BITS = 21
# N-grams are counted by hash. A collision can only make one look less telling than it is.
_SLOTS = 33_554_393
_LEAST_PRECISION = 0.6
# Millions of pairs are tried, so a pair must be far less likely than that by chance.
_BY_CHANCE = 1e-6
_MOST_NOTES_A_CODE = 400
_MOST_WORDINGS_A_CODE = 8
_MOST_TRIED = 60


@dataclass(frozen=True)
class SiteWording:
    terms: tuple[int, ...]
    label: int


class _Ngrams:
    """Each n-gram of a note as one number."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._skipped = np.zeros(len(vocabulary), dtype=bool)
        self._skipped[vocabulary.encode(NEVER_MATCHED)] = True
        self._breaks = np.zeros(len(vocabulary), dtype=bool)
        self._breaks[[PADDING, UNKNOWN]] = True
        self._skipped &= ~self._breaks

    def __call__(self, note: ReadNote) -> Ints:
        terms = note.clauses[~self._skipped[note.clauses]].astype(np.int64)
        keys, whole = terms, (usable := ~self._breaks[terms])
        found = [keys[whole]]
        for length in range(1, _LONGEST):
            keys, whole = keys[:-1] << _TERM_BITS | terms[length:], whole[:-1] & usable[length:]
            found.append(keys[whole])
        return np.unique(np.concatenate(found))


def _terms(key: int) -> tuple[int, ...]:
    shifts = range((_LONGEST - 1) * _TERM_BITS, -1, -_TERM_BITS)
    return tuple(term for shift in shifts if (term := key >> shift & (1 << _TERM_BITS) - 1))


def find_wordings(corpus: Corpus, start: Vocabulary) -> list[SiteWording]:
    ngrams = _Ngrams(corpus.vocabulary)
    notes_with = np.zeros(_SLOTS, dtype=np.int32)
    by_label = defaultdict(list)
    for note in corpus.notes:
        notes_with[ngrams(note) % _SLOTS] += 1
        for label in set(note.right):
            by_label[label].append(note)
    new_words = corpus.vocabulary.terms.keys() - start.terms.keys()
    coined = {corpus.vocabulary.terms[word] for word in new_words.difference(start.other_words)}
    random, found = np.random.default_rng(0), []
    for label, notes in track(sorted(by_label.items()), "Finding wordings"):
        sample = [notes[row] for row in random.permutation(len(notes))[:_MOST_NOTES_A_CODE]]
        unmatched = np.array([label in note.unmatched for note in sample])
        if unmatched.sum() < LEAST_PATIENTS:
            continue
        keys = [ngrams(note) for note in sample]
        telling = _telling(keys, unmatched, len(notes), len(corpus.notes), notes_with)
        holders = {
            _terms(key): {row for row in np.flatnonzero(unmatched).tolist() if key in keys[row]}
            for key in telling
        }
        found += [SiteWording(terms, label) for terms in _cover(holders, sample, coined)]
    return found


def _telling(
    keys: Sequence[Ints], unmatched: Bools, uses: int, notes: int, notes_with: Ints
) -> list[int]:
    """`keys` are those of a sample of the code's notes. The best n-grams come first.

    Notes in which a known phrase names the code are left out of the reckoning. Otherwise any
    disease that often goes with this one would seem to name it.
    """
    scale = uses / len(keys)
    distinct, rows = np.unique(np.concatenate(keys), return_inverse=True)
    hits = np.bincount(rows, np.repeat(unmatched, list(map(len, keys))))
    recurs = hits >= LEAST_PATIENTS
    distinct, hits, with_code = distinct[recurs], hits[recurs], np.bincount(rows)[recurs]
    misses = np.maximum(notes_with[distinct % _SLOTS] / scale - with_code, 0)
    base_rate = unmatched.sum() / (unmatched.sum() + (notes - uses) / scale)
    by_chance = binom.sf(hits - 1, np.ceil(hits + misses), base_rate)
    kept = np.flatnonzero((hits >= _LEAST_PRECISION * (hits + misses)) & (by_chance < _BY_CHANCE))
    # Of n-grams that tell as much, the longest is the least likely to mislead elsewhere.
    order = np.lexsort((-distinct[kept], (misses - hits)[kept]))
    return list(distinct[kept[order[:_MOST_TRIED]]].tolist())


def _cover(
    holders: dict[tuple[int, ...], set[int]], notes: Sequence[ReadNote], coined: set[int]
) -> Iterator[tuple[int, ...]]:
    """Each wording must account for several patients that the better ones don't."""
    covered: set[int] = set()
    chosen: dict[tuple[int, ...], None] = {}
    for terms, rows in holders.items():
        if len({notes[row].note.patient for row in rows - covered}) >= LEAST_PATIENTS:
            covered |= rows
            # A word of the site's own making means the same without its usual neighbours.
            alone = [(term,) for term in terms if term in coined and (term,) in holders]
            chosen |= dict.fromkeys([terms, *alone])
    yield from list(chosen)[:_MOST_WORDINGS_A_CODE]
