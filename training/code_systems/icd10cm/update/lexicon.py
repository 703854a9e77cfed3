"""Adds phrases to a lexicon. Its rows keep their numbers, by which the ranker knows them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from notecoder.arrays import Floats
from notecoder.coding.labels.space import LabelSpace
from notecoder.coding.match.lexicon import NO_LABEL, Lexicon, Source
from notecoder.coding.match.vocabulary import PADDING, Vocabulary
from notecoder.training.coding.lexicon import (
    NEVER_MATCHED,
    PAST,
    RESIDUAL,
    Wording,
    matched_terms,
    own_flags_of,
)

_Terms = frozenset[int]


@dataclass
class _Row:
    sources: int = 0
    partner: int = NO_LABEL
    own_flags: int = 0


def with_wordings(
    lexicon: Lexicon,
    wordings: list[Wording],
    takes_from: Mapping[int, int],
    labels: LabelSpace,
    vocabulary: Vocabulary,
) -> Lexicon:
    """Only the keys of `takes_from` gain phrases. Each maps to its predecessor's stem, or itself.

    A name that the release has taken from the predecessor moves with its row, or the common old
    code would go on winning it. On earlier days the new code's stand-in gives the old one back.
    """
    gained = [w for w in wordings if w.label in takes_from]
    lexicon = lexicon.widened(len(vocabulary), 0)
    lexicon = replace(lexicon, term_weights=_weights(lexicon.term_weights, gained, vocabulary))
    given = _rows(wordings, lexicon.term_weights, vocabulary)
    held: dict[_Terms, list[int]] = defaultdict(list)
    for number, row_terms in enumerate(lexicon.terms.tolist()):
        if (terms := frozenset(row_terms) - {PADDING}) in given:
            held[terms].append(number)

    label, new = lexicon.label.copy(), list[tuple[_Terms, int, _Row]]()
    for terms, rows in given.items():
        owners = {int(label[number]): number for number in held[terms]}
        for stem, row in rows.items():
            if stem not in takes_from or stem in owners:
                continue
            is_residual = RESIDUAL.search(labels.titles[stem])
            if is_residual and any(_is_plainer(o, stem, labels) for o in {*owners, *rows}):
                continue
            old = takes_from[stem]
            if old in owners and old not in rows and row.sources != 1 << Source.DIGITS:
                label[owners.pop(old)] = stem
            else:
                held[terms].append(len(label) + len(new))
                new.append((terms, stem, row))

    known = len(label)
    lexicon = replace(lexicon, label=label).with_phrases(
        [terms for terms, _, _ in new], [stem for _, stem, _ in new], 0
    )
    for name in vars(_Row()):
        getattr(lexicon, name)[known:] = [getattr(row, name) for _, _, row in new]
    best_source = lexicon.sources & -lexicon.sources
    for numbers in held.values():
        for number in (n for n in numbers if n >= known):
            lexicon.same_phrase_labels[number] = len(numbers)
            lexicon.better_sourced_labels[number] = np.sum(
                best_source[numbers] < best_source[number]
            )
    return lexicon


def _weights(weights: Floats, wordings: list[Wording], vocabulary: Vocabulary) -> Floats:
    """A word that no phrase had is as rare as any."""
    terms = vocabulary.encode([word for wording in wordings for word in wording.words])
    terms = np.setdiff1d(terms[weights[terms] == 0], vocabulary.encode(NEVER_MATCHED))
    raised = weights.copy()
    raised[terms] = weights.max()
    return raised


def _rows(
    wordings: list[Wording], weights: Floats, vocabulary: Vocabulary
) -> dict[_Terms, dict[int, _Row]]:
    rows: dict[_Terms, dict[int, _Row]] = defaultdict(dict)
    weight_of = weights.tolist()
    for wording in wordings:
        words = PAST.sub("history", " ".join(wording.words)).split()
        if terms := matched_terms(
            set(vocabulary.encode(words).tolist()), wording.source, weight_of
        ):
            row = rows[frozenset(terms)].setdefault(wording.label, _Row())
            row.sources |= 1 << wording.source
            row.partner = max(row.partner, wording.partner)
            row.own_flags |= own_flags_of(words)
    return rows


def _is_plainer(other: int, stem: int, labels: LabelSpace) -> bool:
    """The bare name means "unspecified tularemia", though "other tularemia" has its terms too."""
    is_sibling = other != stem and labels.codes[other][:3] == labels.codes[stem][:3]
    return is_sibling and not RESIDUAL.search(labels.titles[other])
