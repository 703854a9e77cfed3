"""Training notes that need no coded text: phrases for known codes, in filler from real notes."""

from collections.abc import Iterable, Sequence

import numpy as np

from notecoder.arrays import Floats, Ints
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.match.lexicon import NO_LABEL, Source
from notecoder.coding.match.phrase_finder import MatchedNote
from notecoder.coding.match.vocabulary import PADDING
from notecoder.training.coding.lexicon import Wording
from notecoder.training.zagcnn.trainer import Batch

_PHRASES_A_NOTE = 7
_NOTE_WORDS = 64
_RELATIVES_A_PHRASE = 5
_HARD_NEGATIVES, _RANDOM_NEGATIVES = 40, 14
_SOURCE_ODDS = {
    Source.CLINICIAN: 8.0,
    Source.TITLE: 3.0,
    Source.INDEX: 1.0,
    Source.INCLUSION: 1.0,
    Source.SYNONYM: 1.0,
    Source.BORROWED: 3.0,
}
_OTHER_SOURCE_ODDS = 0.5
_REVERSED_SHARE = 0.4
# Weight of a whole phrase from which it is taken to name a condition.
_NAMES_A_CONDITION = 4.0


def filler_terms(matched_notes: Iterable[MatchedNote]) -> Ints:
    """The clauses that name no condition. Real mentions would be taught as negatives."""
    kept = []
    for matched_note in matched_notes:
        matches, clause = matched_note.matches, matched_note.note.clause
        named = matches.take((matches.exactness > 0.7) & (matches.weight > _NAMES_A_CONDITION))
        kept.append(matched_note.terms[~np.isin(clause, clause[[*named.first, *named.last]])])
    return np.concatenate(kept)


class _Groups:
    """Draws a member of each of many groups at once."""

    def __init__(self, groups: Ints, members: Ints, odds: Floats | None = None) -> None:
        order = np.argsort(groups, kind="stable")
        self._groups, self._members = groups[order], members[order]
        weights = np.ones(len(order)) if odds is None else odds[order]
        self._ladder = np.concatenate([[0], np.cumsum(weights)])

    def draw(self, groups: Ints, random: np.random.Generator) -> Ints:
        low = self._ladder[self._groups.searchsorted(groups, "left")]
        high = self._ladder[self._groups.searchsorted(groups, "right")]
        rung = self._ladder.searchsorted(random.uniform(low, high), "right") - 1
        return np.take(self._members, rung, mode="clip")


class SyntheticNotes:
    def __init__(self, wordings: Sequence[Wording], knowledge: Knowledge, filler: Ints) -> None:
        labels, vocabulary, lexicon = knowledge.labels, knowledge.vocabulary, knowledge.lexicon
        wordings = [wording for wording in wordings if 0 < len(wording.words) <= 14]
        self._terms = [vocabulary.encode(wording.words).tolist() for wording in wordings]
        self._inverted = [wording.source in (Source.INDEX, Source.ICD10) for wording in wordings]
        self._partners = np.array([wording.partner for wording in wordings])
        self._filler = filler.tolist()
        label_of = np.array([wording.label for wording in wordings])
        odds = np.array([_SOURCE_ODDS.get(w.source, _OTHER_SOURCE_ODDS) for w in wordings])
        self._wordings = _Groups(label_of, np.arange(len(wordings)), odds)

        self._labels = np.unique(label_of)
        uses = np.zeros(len(labels))
        np.add.at(uses, [knowledge.stem_label(code) for code in labels.codes], labels.counts)
        # Common codes matter most, codes with many wordings have most to learn, and all need some.
        shares = [np.sqrt(uses), np.bincount(label_of, odds, len(labels)), np.ones(len(labels))]
        self._label_odds = sum(
            part * share[self._labels] / share[self._labels].sum()
            for part, share in zip((0.35, 0.45, 0.2), shares, strict=True)
        )
        self._category = knowledge.facts.category
        self._relatives = _Groups(self._category[self._labels], self._labels)
        phrase, column = np.nonzero(lexicon.terms)
        users = lexicon.label[phrase]
        self._users = _Groups(lexicon.terms[phrase, column], users, (1 + uses[users]) ** 0.25)
        self._matchable = lexicon.term_weights > 0

    def batch(self, random: np.random.Generator, size: int) -> Batch:
        shape = (size, _PHRASES_A_NOTE)
        positives = random.choice(self._labels, shape, p=self._label_odds)
        chosen = self._wordings.draw(positives, random)
        notes = np.array([self._note(row, random) for row in chosen.tolist()])
        relatives = self._category[positives].repeat(_RELATIVES_A_PHRASE, axis=1)
        # Labels that share a word with the note are the ones that the matcher will propose.
        order = np.argsort(-random.random(notes.shape) * self._matchable[notes], axis=1)
        shared_terms = np.take_along_axis(
            notes, order[:, : _HARD_NEGATIVES // 2].repeat(2, 1), axis=1
        )
        labels = np.concatenate(
            [
                positives,
                self._relatives.draw(relatives, random),
                self._users.draw(shared_terms, random),
                random.choice(self._labels, (size, _RANDOM_NEGATIVES), p=self._label_odds),
            ],
            axis=1,
        )
        partners = self._partners[chosen]
        right = np.concatenate([positives, np.where(partners == NO_LABEL, positives, partners)], 1)
        targets = (labels[:, :, None] == right[:, None, :]).any(axis=2)
        return Batch(notes, labels, targets.astype(np.float32))

    def _note(self, wordings: list[int], random: np.random.Generator) -> list[int]:
        room = max(_NOTE_WORDS - sum(len(self._terms[wording]) for wording in wordings), 0)
        gaps = random.multinomial(room, random.dirichlet(np.ones(len(wordings) + 1))).tolist()
        starts = random.integers(len(self._filler), size=len(wordings)).tolist()
        note: list[int] = []
        for wording, gap, start in zip(wordings, gaps, starts, strict=False):
            terms = self._terms[wording]
            # An index leads with the noun, and a note with the adjective.
            if self._inverted[wording] and random.random() < _REVERSED_SHARE:
                terms = terms[::-1]
            note += self._filler[start : start + gap] + terms
        return (note + [PADDING] * _NOTE_WORDS)[:_NOTE_WORDS]
