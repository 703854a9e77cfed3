"""A thought record in; scores, the words behind them and any self-harm wording out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from notecoder.arrays import Floats
from notecoder.replies import ModelIdentity
from notecoder.runtime.bundle import Bundle
from notecoder.runtime.devices import CPU
from notecoder.runtime.graphs import Runtime
from notecoder.thoughts.encoder import SentenceEncoder
from notecoder.thoughts.features import KnownWords, words
from notecoder.thoughts.scorer import ThoughtScorer
from notecoder.thoughts.self_harm import ImpliedHarm, SelfHarmScreen
from notecoder.thoughts.spans import Span, clauses, passages
from notecoder.thoughts.taxonomy import (
    CATEGORIES,
    DISTORTED_COLUMN,
    ERROR_COLUMNS,
    ERRORS,
    OUTPUTS,
    by_category,
)

LONGEST_THOUGHT = 10_000

_PRESENT_FROM = 0.5
_FAMILIAR_FROM = 0.4
# A second clause is evidence too if it scores nearly as high as the best.
_EVIDENCE_SHARE_OF_BEST = 0.9


class Caution(StrEnum):
    NO_WORDS = "no_words"
    UNFAMILIAR_WORDS = "unfamiliar_words"
    VERY_SHORT = "very_short"
    LONG_TEXT = "long_text"


@dataclass(frozen=True)
class Classification:
    categories: dict[str, float]  # Highest first.
    errors: dict[str, float]  # Highest first.
    evidence: dict[str, list[Span]]  # For the errors that are present, and only those.
    distorted: bool
    distortion_score: float
    self_harm: dict[str, list[Span]]  # For the fields that hold such wording, and only those.
    cautions: list[Caution]


class ThoughtClassifier:
    """Keeps nothing from one call to the next, and may be shared between threads."""

    def __init__(self, bundle: Bundle, runtime: Runtime, device: str = CPU) -> None:
        self.identity = ModelIdentity.of(bundle.manifest)
        self._encoder = SentenceEncoder(bundle)
        self._scorer = ThoughtScorer(bundle, runtime, device)
        self._known_words = KnownWords(bundle.table("known_words"))
        self._screen = SelfHarmScreen(ImpliedHarm(bundle.arrays("screen")), self._known_words)
        self._distorted_from = float(bundle.manifest.settings["distorted_threshold"])

    def classify(self, text: str, other_fields: Mapping[str, str] | None = None) -> Classification:
        """`text` is the automatic thought. The other fields are only screened for self-harm."""
        encode = _EncodedOnce(self._encoder)
        fields = {"text": text, **(other_fields or {})}
        self_harm = {name: self._screen(value, encode) for name, value in fields.items()}

        tokens = [word for word in words(text) if not word.replace(".", "").isdigit()]
        familiar = self._known_words.share(tokens)
        read = passages(text) if tokens else []
        by_passage = self._score(read, encode)
        if familiar < _FAMILIAR_FROM:
            by_passage *= familiar  # The SVMs answer whatever they are given, and often boldly.
        scores = by_passage.max(axis=0, initial=0, keepdims=True)  # (1, outputs)

        distortion = float(scores[0, DISTORTED_COLUMN])
        distorted = familiar >= _FAMILIAR_FROM and distortion >= self._distorted_from
        errors = _highest_first(ERRORS, scores[0, ERROR_COLUMNS])
        # A distorted thought has at least its likeliest error, and a fair one has none.
        bar = min(_PRESENT_FROM, max(errors.values()))
        present = [name for name, score in errors.items() if distorted and score >= bar]
        return Classification(
            categories=_highest_first(CATEGORIES, by_category(scores)[0]),
            errors=errors,
            evidence=self._evidence(text, present, read, by_passage, encode),
            distorted=distorted,
            distortion_score=distortion,
            self_harm={name: spans for name, spans in self_harm.items() if spans},
            cautions=_cautions(tokens, familiar, read),
        )

    def _score(self, spans: Sequence[Span], encode: "_EncodedOnce") -> Floats:
        """(spans, outputs)"""
        texts = [span.text for span in spans]
        return self._scorer(texts, encode(texts)) if texts else np.zeros((0, len(OUTPUTS)))

    def _evidence(
        self,
        text: str,
        present: Sequence[str],
        read: Sequence[Span],
        by_passage: Floats,
        encode: "_EncodedOnce",
    ) -> dict[str, list[Span]]:
        """The clauses, of the passage that showed an error, that show it best when read alone."""
        evidence = {}
        scored: dict[Span, tuple[list[Span], Floats]] = {}
        for error in present:
            column = OUTPUTS.index(error)
            passage = read[int(by_passage[:, column].argmax())]
            if passage not in scored:
                parts = clauses(text, passage)
                scored[passage] = parts, self._score(parts, encode) if parts[1:] else by_passage[:1]
            parts, scores = scored[passage]
            strong = scores[:, column] >= _EVIDENCE_SHARE_OF_BEST * scores[:, column].max()
            evidence[error] = [parts[row].trimmed() for row in np.flatnonzero(strong)]
        return evidence


class _EncodedOnce:
    """Lives for one call, in which a sentence is often a passage and a clause as well."""

    def __init__(self, encoder: SentenceEncoder) -> None:
        self._encoder = encoder
        self._vectors: dict[str, Floats] = {}

    def __call__(self, texts: Sequence[str]) -> Floats:
        if new := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(zip(new, self._encoder(new), strict=True))
        return np.stack([self._vectors[text] for text in texts])


def _highest_first(names: Iterable[str], scores: Floats) -> dict[str, float]:
    return dict(sorted(zip(names, scores.tolist(), strict=True), key=lambda item: -item[1]))


def _cautions(tokens: Sequence[str], familiar: float, read: Sequence[Span]) -> list[Caution]:
    if not tokens:
        return [Caution.NO_WORDS]
    applies = {
        Caution.UNFAMILIAR_WORDS: familiar < _FAMILIAR_FROM,
        Caution.VERY_SHORT: len(tokens) < 3,
        Caution.LONG_TEXT: len(read) > 1,
    }
    return [caution for caution, holds in applies.items() if holds]
