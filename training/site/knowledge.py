"""Adds a site's words, wordings and counts to what a bundle knows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from notecoder.coding.knowledge import Knowledge
from notecoder.coding.match.lexicon import Source
from notecoder.coding.match.vocabulary import PADDING, Vocabulary
from notecoder.training.coding.lexicon import Wording
from notecoder.training.coding.usage import recounted
from notecoder.training.site.notes import SiteNote
from notecoder.training.site.wordings import SiteWording


def with_wordings(
    knowledge: Knowledge, vocabulary: Vocabulary, wordings: Sequence[SiteWording]
) -> Knowledge:
    lexicon = knowledge.lexicon.widened(len(vocabulary), 0)
    weights, used = lexicon.term_weights, [term for w in wordings for term in w.terms]
    weights[used] = np.where(weights[used], weights[used], weights.max())
    lexicon = lexicon.with_phrases(
        [wording.terms for wording in wordings],
        [wording.label for wording in wordings],
        1 << Source.CLINICIAN,
    )
    return replace(knowledge, vocabulary=vocabulary, lexicon=lexicon)


def with_counts(
    knowledge: Knowledge, notes: Iterable[SiteNote], prior_notes: Iterable[SiteNote], keep: bool
) -> Knowledge:
    """All `notes` count towards a code's group, but only `prior_notes` towards the ranker's prior.

    Had the ranker's own notes been counted, it would learn that an unused code is never right.
    """
    labels = knowledge.labels
    added = Counter(code for note in notes for code in note.codes)
    counts = [n * keep + added[code] for code, n in zip(labels.codes, labels.counts, strict=True)]
    uses, leads = np.zeros((2, len(labels)))
    for note in prior_notes:
        ranked = [knowledge.stem_label(code) for code in note.codes]
        uses[ranked] += 1
        leads[ranked[0]] += 1
    facts = recounted(knowledge.facts, uses, leads, keep)
    return replace(knowledge, labels=replace(labels, counts=counts), facts=facts)


def lexicon_wordings(knowledge: Knowledge) -> list[Wording]:
    """The lexicon's phrases as words again, to rehearse. Their order of words is lost."""
    lexicon, word_of = knowledge.lexicon, knowledge.vocabulary.first_words()
    columns = (lexicon.terms, lexicon.label, lexicon.sources & -lexicon.sources, lexicon.partner)
    return [
        Wording(
            [word_of[term] for term in terms if term != PADDING],
            label,
            Source(best_source.bit_length() - 1),
            partner,
        )
        for terms, label, best_source, partner in zip(*(c.tolist() for c in columns), strict=True)
    ]
