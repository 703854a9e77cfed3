"""Finds the lexicon's phrases in a note: their terms near one another, in any order."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from notecoder.arrays import Array, Bools, Floats, Ints
from notecoder.coding.match.lexicon import Lexicon, Source
from notecoder.coding.match.matches import ABSENT, Matches
from notecoder.coding.match.vocabulary import PADDING, UNKNOWN, Vocabulary
from notecoder.runtime.interruption import stopping_point
from notecoder.text.assertion import FAMILY, HISTORICAL, NEGATED
from notecoder.text.note import Note
from notecoder.text.sections import SECTION

PIECE_WORDS = 384
_LEAST_COVERAGE = 0.6
_REACH = 10
_FAMILY_REACH = 4
_IMPLIED_BY_PLACE = ["history", "family", "allergy"]
_LEADING_ADJECTIVES = frozenset(
    """acute chronic subacute mild moderate severe recurrent persistent paroxysmal congenital
    malignant benign primary secondary""".split()
)
_UNKNOWN_WEIGHT = 5
# Far more than real notes of the greatest length have. It bounds the memory that any text takes.
_MOST_MATCHES = 200_000


class _NoteTotals(NamedTuple):
    terms_before: Ints  # (words + 1,): how many words before each can be matched.
    clause_weight: Array


def pieces(note: Note) -> Iterator[slice]:
    """Runs of whole sentences. Work within one is bounded, so time grows with length alone."""
    first = 0
    while first + PIECE_WORDS * 3 // 2 < len(note.words):
        sentence_start, _ = note.sentence_span(first + PIECE_WORDS)
        end = sentence_start if sentence_start > first else first + PIECE_WORDS
        yield slice(first, end)
        first = end
    yield slice(first, len(note.words))


def _runs(starts: Ints, lengths: Ints) -> Ints:
    """Each range(start, start + length), end to end."""
    return np.asarray(
        np.arange(lengths.sum()) + np.repeat(starts - lengths.cumsum() + lengths, lengths)
    )


def _best_in_each_sentence(note: Note, parts: list[Matches]) -> Matches:
    """For each label, and best first. A negated match and an affirmed one are both kept."""
    found = parts[0] if len(parts) == 1 else Matches.joined(parts)
    place = note.sentence[found.first] * 2 + (found.flags & NEGATED)
    keys = place * (found.label.max(initial=0) + 1) + found.label
    order = np.argsort(-found.quality, kind="stable")
    return found.take(order[np.sort(np.unique(keys[order], return_index=True)[1])])


class Matcher:
    def __init__(self, lexicon: Lexicon, vocabulary: Vocabulary) -> None:
        self._lexicon = lexicon
        self._weights = lexicon.term_weights[lexicon.terms]
        self._totals = self._weights.sum(axis=1)
        self._by_anchor = np.argsort(lexicon.terms[:, 0], kind="stable")
        anchors = lexicon.terms[self._by_anchor, 0]
        self._first_phrase = anchors.searchsorted(np.arange(len(vocabulary) + 1))
        self._trust = np.where(lexicon.sources & (1 << Source.CLINICIAN), 1.0, 0.9)
        self._history, self._family, self._allergy = vocabulary.encode(_IMPLIED_BY_PLACE).tolist()
        widest = max(map(len, vocabulary.implied.values()), default=1)
        self._implied = np.full((len(vocabulary), widest), PADDING)
        self._implied[vocabulary.encode(list(vocabulary.implied))] = vocabulary.encode_padded(
            list(vocabulary.implied.values()), widest
        )

    def match(self, note: Note, terms: Ints) -> Matches:
        """Best first. Each piece is sifted by itself, since most of its matches are thrown away."""
        weights = np.where(terms == UNKNOWN, _UNKNOWN_WEIGHT, self._lexicon.term_weights[terms])
        totals = _NoteTotals(
            np.append(0, np.cumsum(weights > 0)), np.bincount(note.clause, weights)
        )
        kept: list[Matches] = []
        for piece in pieces(note):
            stopping_point()
            found = self._measure(note, terms, totals, piece, *self._locate(note, terms, piece))
            kept.append(_best_in_each_sentence(note, [found]))
            if sum(map(len, kept)) > _MOST_MATCHES:
                kept = [_best_in_each_sentence(note, kept).thinned(_MOST_MATCHES // 2)]
        return _best_in_each_sentence(note, kept)  # A long sentence is in several pieces.

    def _occurrences(self, note: Note, terms: Ints, piece: slice) -> tuple[Ints, Ints]:
        """Terms and their positions, written or implied, sorted by both."""
        position = np.arange(piece.start, piece.stop)
        written, flags = terms[piece], note.flags[piece]
        term = np.column_stack(
            [
                written,
                self._implied[written],
                self._history * (flags & (HISTORICAL | FAMILY) > 0),
                self._family * (flags & FAMILY > 0),
                self._allergy * (note.section[piece] == SECTION["allergies"]),
            ]
        )
        row, column = np.nonzero(self._lexicon.term_weights[term])
        order = np.argsort(term[row, column], kind="stable")
        return term[row, column][order], position[row][order]

    def _locate(self, note: Note, terms: Ints, piece: slice) -> tuple[Ints, Ints]:
        """Phrases whose rarest term is in the piece, and the nearest place of each other term."""
        term, position = self._occurrences(note, terms, piece)
        present = np.zeros(len(self._lexicon.term_weights), dtype=bool)
        present[term] = True
        distinct, first_place, places = np.unique(term, return_index=True, return_counts=True)
        counts = self._first_phrase[distinct + 1] - self._first_phrase[distinct]
        phrase = self._by_anchor[_runs(self._first_phrase[distinct], counts)]
        coverable = self._covers(phrase, present.take(self._lexicon.terms.take(phrase, axis=0)))
        anchor_term = np.repeat(np.arange(len(distinct)), counts)[coverable]
        phrase = np.repeat(phrase[coverable], places[anchor_term])
        anchor = position[_runs(first_place[anchor_term], places[anchor_term])]
        wanted = present.take(self._lexicon.terms.take(phrase, axis=0))
        wanted[:, 0] = False

        row, column = np.nonzero(wanted)
        sought, origin = self._lexicon.terms[phrase[row], column].astype(np.int64), anchor[row]
        after = (term * len(terms) + position).searchsorted(sought * len(terms) + origin)
        sides = np.stack([after - 1, after]).clip(0, len(term) - 1)
        near = position[sides]
        distance = np.abs(near - origin)
        usable = (term[sides] == sought) & (note.sentence[near] == note.sentence[origin])
        usable &= distance <= _REACH
        # In "his father had gout and he has asthma", only the gout is the family's.
        usable &= (sought != self._family) | (terms[near] == sought) | (distance == 0)
        cost = np.where(usable, distance + 3 * (note.clause[near] != note.clause[origin]), 99)
        positions = np.full(wanted.shape, ABSENT)
        positions[:, 0] = anchor
        positions[row, column] = np.where(
            usable.any(axis=0), np.where(cost[0] <= cost[1], near[0], near[1]), ABSENT
        )
        kept = self._covers(phrase, positions != ABSENT)
        # A list of allergies lends its word to a drug's name, and names no condition by itself.
        kept &= (self._lexicon.terms[phrase, 0] != self._allergy) | (terms[anchor] == self._allergy)
        family = np.flatnonzero(kept & (self._lexicon.own_flags[phrase] & FAMILY > 0))
        kept[family] = ~_reaches_the_patients_words(note, positions[family])
        phrase, positions = phrase[kept], positions[kept]
        is_whole = ((positions != ABSENT) == (self._lexicon.terms[phrase] != PADDING)).all(axis=1)
        kept = ~_takes_the_next_names_adjective(note, positions, is_whole)
        return phrase[kept], positions[kept]

    def _covers(self, phrase: Ints, found: Bools) -> Bools:
        weight: Floats = np.einsum(
            "pt,pt->p", self._weights.take(phrase, axis=0), found.astype(np.float32)
        )
        return np.asarray(weight >= _LEAST_COVERAGE * self._totals[phrase])

    def _measure(
        self,
        note: Note,
        terms: Ints,
        totals: _NoteTotals,
        piece: slice,
        phrase: Ints,
        positions: Ints,
    ) -> Matches:
        lexicon = self._lexicon
        found = positions != ABSENT
        filled = _filled(positions)
        first, last = filled.min(axis=1), filled.max(axis=1)
        weight = (self._weights[phrase] * found).sum(axis=1)
        coverage = weight / self._totals[phrase]
        terms_before = totals.terms_before
        distinct = 1 + (np.diff(np.sort(filled, axis=1), axis=1) > 0).sum(axis=1)
        words_between = np.maximum(terms_before[last + 1] - terms_before[first] - distinct, 0)
        clause_breaks = note.clause[last] - note.clause[first]
        clause_weight = totals.clause_weight[note.clause[positions[:, 0]]]
        flags = np.bitwise_or.reduce(note.flags[filled], axis=1) & ~lexicon.own_flags[phrase]

        exactness = coverage**3 / (1 + 0.15 * words_between + 0.35 * clause_breaks)
        strength = exactness * weight * self._trust[phrase]
        # A negated match takes no words from an affirmed one: "ulcer without bleeding".
        slots = (filled - piece.start) * 2 + (flags & NEGATED)[:, None]
        strongest = np.zeros(2 * (piece.stop - piece.start), dtype=strength.dtype)
        np.maximum.at(strongest, slots.ravel(), np.repeat(strength, slots.shape[1]))
        relative_strengths = strength[:, None] / strongest[slots] * found
        mean_relative_strength = relative_strengths.sum(axis=1) / found.sum(axis=1)
        return Matches(
            phrase=phrase,
            label=lexicon.label[phrase],
            positions=positions,
            first=first,
            last=last,
            flags=flags,
            coverage=coverage,
            weight=weight,
            words_between=words_between,
            clause_breaks=clause_breaks,
            implied=(found & (terms[filled] != lexicon.terms[phrase])).sum(axis=1),
            clause_share=np.minimum(weight / np.maximum(clause_weight, 1), 1),
            exactness=exactness,
            mean_relative_strength=mean_relative_strength,
            best_relative_strength=relative_strengths.max(axis=1),
            quality=exactness
            * np.sqrt(mean_relative_strength)
            * self._trust[phrase]
            * np.minimum(weight / 8, 1) ** 0.2,
        )


def _filled(positions: Ints) -> Ints:
    """With the anchor's position in place of each absent term's."""
    return np.where(positions != ABSENT, positions, positions[:, :1])


def _reaches_the_patients_words(note: Note, positions: Ints) -> Bools:
    """As "mother has asthma" would, in "his mother had gout and he has asthma"."""
    filled = _filled(positions)
    return np.asarray((np.ptp(filled, axis=1) > _FAMILY_REACH) & ~note.flags[filled].any(axis=1))


def _takes_the_next_names_adjective(note: Note, positions: Ints, is_whole: Bools) -> Bools:
    """As "chronic gout" would, in "gout, chronic kidney disease"."""
    filled = _filled(positions)
    first, last = filled.min(axis=1), filled.max(axis=1)
    runs_on = (filled == first[:, None] + 1).any(axis=1) & (note.clause[first] == note.clause[last])
    adjectives = [
        word
        for word in set(first[is_whole & runs_on & (first > 0)].tolist())
        if note.words[word] in _LEADING_ADJECTIVES
        if note.words[word - 1] in ("and", "with") or note.clause[word - 1] != note.clause[word]
    ]
    return np.asarray(np.isin(last, adjectives) & (first < last))
