"""One thought in; its scores, and the words behind each error that is present, out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from notecoder.arrays import Floats
from notecoder.runtime.bundle import Bundle
from notecoder.runtime.graphs import Runtime
from notecoder.thoughts.encoder import Encode, in_situation
from notecoder.thoughts.scorer import ThoughtScorer
from notecoder.thoughts.spans import Span, clauses
from notecoder.thoughts.taxonomy import (
    CATEGORIES,
    DISTORTED_COLUMN,
    ERROR_COLUMNS,
    ERRORS,
    OUTPUTS,
    by_category,
)
from notecoder.thoughts.verdict import LIKELY, reconciled

# A second clause is evidence too if it scores nearly as high as the best.
_EVIDENCE_SHARE_OF_BEST = 0.9


@dataclass(frozen=True)
class Judgement:
    categories: dict[str, float]  # Highest first.
    errors: dict[str, float]  # Highest first.
    evidence: dict[str, list[Span]]  # For the errors that are present, and only those.
    distortion_score: float
    classified: bool = True

    @property
    def distorted(self) -> bool:
        return self.distortion_score >= LIKELY

    def withheld(self) -> "Judgement":
        """Neither distorted nor fair: every score is zero."""
        categories, errors = (dict.fromkeys(names, 0.0) for names in (self.categories, self.errors))
        return Judgement(categories, errors, {}, 0.0, classified=False)


UNREAD = Judgement(dict.fromkeys(CATEGORIES, 0.0), dict.fromkeys(ERRORS, 0.0), {}, 0.0, False)


class ErrorFinder:
    def __init__(self, bundle: Bundle, runtime: Runtime, device: str) -> None:
        self._scorer = ThoughtScorer(bundle, runtime, device)
        self._distorted_from = float(bundle.manifest.settings["distorted_threshold"])
        self._reads_situations = reads_situations(bundle)

    def __call__(
        self, text: str, passages: Sequence[Span], situation: str, encode: Encode
    ) -> Judgement:
        """Each score is that of the highest passage."""
        if not passages:
            return UNREAD
        by_passage = self._score(passages, encode, situation if self._reads_situations else "")
        raw = by_passage.max(axis=0, keepdims=True)  # (1, outputs)
        scores = reconciled(raw, self._distorted_from)
        errors = _highest_first(ERRORS, scores[0, ERROR_COLUMNS], raw[0, ERROR_COLUMNS])
        present = [name for name, score in errors.items() if score >= LIKELY]
        return Judgement(
            _highest_first(CATEGORIES, by_category(scores)[0], by_category(raw)[0]),
            errors,
            self._evidence(text, present, passages, by_passage, encode),
            float(scores[0, DISTORTED_COLUMN]),
        )

    def _score(self, spans: Sequence[Span], encode: Encode, situation: str = "") -> Floats:
        """(spans, outputs)"""
        texts = [span.text for span in spans]
        return self._scorer(texts, encode([in_situation(text, situation) for text in texts]))

    def _evidence(
        self,
        text: str,
        present: Sequence[str],
        passages: Sequence[Span],
        by_passage: Floats,
        encode: Encode,
    ) -> dict[str, list[Span]]:
        """The clauses, of the passage that showed an error, that show it best when read alone."""
        evidence = {}
        scored: dict[Span, tuple[list[Span], Floats]] = {}
        for error in present:
            column = OUTPUTS.index(error)
            passage = passages[int(by_passage[:, column].argmax())]
            if passage not in scored:
                parts = clauses(text, passage)
                scored[passage] = parts, self._score(parts, encode) if parts[1:] else by_passage[:1]
            parts, scores = scored[passage]
            strong = scores[:, column] >= _EVIDENCE_SHARE_OF_BEST * scores[:, column].max()
            evidence[error] = [parts[row].trimmed() for row in np.flatnonzero(strong)]
        return evidence


def reads_situations(bundle: Bundle) -> bool:
    """Whether its encoder learned to. That of a format 1 bundle did not."""
    return bool(bundle.manifest.settings.get("reads_situations"))


def _highest_first(names: Iterable[str], scores: Floats, raw: Floats) -> dict[str, float]:
    """By the `raw` scores, which have the same order and no ties from rounding."""
    named = list(zip(names, scores.tolist(), strict=True))
    return dict(named[place] for place in np.argsort(-raw, kind="stable"))
