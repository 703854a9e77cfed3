"""The notes and labels that every model in the comparison gets."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from notecoder.arrays import Floats, Ints
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.facts import Kind
from notecoder.errors import UserError
from notecoder.training.evaluation.groups import ALL_CODES, measure_groups, pools_of
from notecoder.training.evaluation.served import coded_labels, labels_of_kinds
from notecoder.training.site.corpus import read_corpus
from notecoder.training.site.notes import SiteNote
from notecoder.training.site.split import split_by_patient

_VALIDATION_SHARE, _MOST_VALIDATION_NOTES = 0.1, 1000
# Common enough to be measured, and rare enough that training can spare their notes.
_HELD_OUT_USES = range(2, 11)

# Each note's terms -> a score for every label.
Scorer = Callable[[Sequence[Ints]], Iterator[Floats]]


@dataclass(frozen=True)
class Part:
    texts: list[Ints]
    right: list[Ints]


@dataclass(frozen=True)
class Task:
    knowledge: Knowledge  # With the training notes' words, and their counts alone.
    judged: Ints
    held_out: Ints  # Never scored in training, even as wrong answers.
    train: Part
    validation: Part
    test: Part

    @cached_property
    def seen(self) -> Ints:
        return np.flatnonzero(self.knowledge.labels.counts)

    def validation_error(self, scorer: Scorer) -> float:
        """One less R@10 over all codes."""
        right = self.validation.right
        pools = {ALL_CODES: pools_of(self.knowledge.labels, self.judged, right)[ALL_CODES]}
        figures = measure_groups(scorer(self.validation.texts), right, pools, np.inf)
        return 1 - float(figures.recall[ALL_CODES][9])

    def best_threshold(self, scorer: Scorer) -> float:
        """Where micro-F1 peaks on the validation notes."""
        scores = np.array([row[self.judged] for row in scorer(self.validation.texts)]).ravel()
        right = np.concatenate([np.isin(self.judged, codes) for codes in self.validation.right])
        order = np.argsort(-scores)[: 5 * right.sum()]
        f1 = right[order].cumsum() / (np.arange(1, len(order) + 1) + right.sum())
        return float(scores[order[f1.argmax()]])


def hold_out_codes(
    test: list[SiteNote], rest: list[SiteNote], count: int, seed: int
) -> tuple[list[SiteNote], list[SiteNote], list[str]]:
    """Moves every patient who has one of `count` random codes into the test notes."""
    uses = Counter(code for note in test + rest for code in note.codes)
    choices = sorted(code for code, times in uses.items() if times in _HELD_OUT_USES)
    if count > len(choices):
        raise UserError(f"Only {len(choices)} codes have 2 to 10 notes and can be held out.")
    codes = set(np.random.default_rng(seed).permutation(choices)[:count].tolist())
    moved = {note.patient for note in rest if not codes.isdisjoint(note.codes)}
    test = test + [note for note in rest if note.patient in moved]
    return test, [note for note in rest if note.patient not in moved], sorted(codes)


def build_task(
    test: list[SiteNote],
    rest: list[SiteNote],
    held_out: list[str],
    kinds: set[Kind],
    knowledge: Knowledge,
    seed: int,
) -> Task:
    most = min(_VALIDATION_SHARE * len(rest), _MOST_VALIDATION_NOTES)
    validation, train = split_by_patient(rest, most, seed)
    if not test or not validation:
        raise UserError("There are too few patients to split into training, validation and test.")
    corpus = read_corpus(train, knowledge)
    uses = Counter(code for note in train for code in note.codes)
    labels = replace(knowledge.labels, counts=[uses[code] for code in knowledge.labels.codes])
    lexicon = knowledge.lexicon.widened(len(corpus.vocabulary), 0)
    knowledge = replace(knowledge, labels=labels, vocabulary=corpus.vocabulary, lexicon=lexicon)
    others = (read_corpus(notes, knowledge, new_words=False) for notes in (validation, test))
    parts = (
        Part(
            [read.terms for read in found.notes],
            [coded_labels(read.note, labels) for read in found.notes],
        )
        for found in (corpus, *others)
    )
    held = np.array([labels.index[code] for code in held_out], dtype=np.int64)
    return Task(knowledge, labels_of_kinds(knowledge, kinds), held, *parts)
