"""A thought record in: every field is screened, and then its two thoughts are judged."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from notecoder.replies import ModelIdentity
from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
from notecoder.runtime.devices import CPU
from notecoder.runtime.graphs import Runtime
from notecoder.thoughts.encoder import EncodedOnce, SentenceEncoder
from notecoder.thoughts.language import KnownWords, spelled_words
from notecoder.thoughts.screens import Screens
from notecoder.thoughts.spans import Span, passages
from notecoder.thoughts.taxonomy import Concern
from notecoder.thoughts.thinking_errors import ErrorFinder, Judgement

LONGEST_THOUGHT = 10_000
SCREENS_FILE = "screens.npz"
_THOUGHT, _SITUATION, _ALTERNATIVE = "text", "situation", "alternative_thought"


class Caution(StrEnum):
    NO_WORDS = "no_words"
    UNFAMILIAR_WORDS = "unfamiliar_words"
    UNREADABLE_FIELD = "unreadable_field"
    HARM_REPORTED = "harm_reported"
    VERY_SHORT = "very_short"
    LONG_TEXT = "long_text"


class FieldCaution(NamedTuple):
    caution: Caution
    field: str


@dataclass(frozen=True)
class Classification:
    thought: Judgement
    alternative: Judgement | None
    concerns: dict[
        Concern, dict[str, list[Span]]
    ]  # Only those found, by the fields that hold them.
    cautions: list[FieldCaution]


class ThoughtClassifier:
    """Keeps nothing from one call to the next, and may be shared between threads."""

    def __init__(self, bundle: Bundle, runtime: Runtime, device: str = CPU) -> None:
        self.identity = ModelIdentity.of(bundle.manifest)
        self._errors = ErrorFinder(bundle, runtime, device)
        self._known_words = KnownWords(bundle.table("known_words"))
        self._encoder = self._screen_encoder = SentenceEncoder(bundle)
        if SCREENS_FILE not in bundle.manifest.checksums:
            # The default screens read the default encoder's vectors, so it comes with them.
            bundle = Bundle.open(DEFAULT_MODELS / "thoughts", "thoughts")
            self._screen_encoder = SentenceEncoder(bundle)
        self._screens = Screens(bundle.arrays("screens"), self._known_words)

    def classify(self, text: str, other_fields: Mapping[str, str] | None = None) -> Classification:
        """`text` is the automatic thought."""
        fields = {_THOUGHT: text, **(other_fields or {})}
        encoded = {
            encoder: EncodedOnce(encoder) for encoder in (self._encoder, self._screen_encoder)
        }
        concerns: dict[Concern, dict[str, list[Span]]] = {}
        for field, written in fields.items():
            for concern, spans in self._screens(written, encoded[self._screen_encoder]).items():
                if spans:
                    concerns.setdefault(concern, {})[field] = spans
        # Fear and self-blame follow from abuse. Its victim must not be told that they err.
        harmed = concerns.get(Concern.HARM_FROM_OTHERS, {})
        situation = fields.get(_SITUATION, "")
        situation = situation if self._is_readable(situation) else ""

        def judge(thought: str) -> Judgement:
            # The SVMs answer whatever they are given, and often boldly.
            readable = [span for span in passages(thought) if self._is_readable(span.text)]
            found = self._errors(thought, readable, situation, encoded[self._encoder])
            return found.withheld() if harmed else found

        alternative = fields.get(_ALTERNATIVE, "")
        return Classification(
            judge(text),
            judge(alternative) if alternative.strip() else None,
            concerns,
            [FieldCaution(Caution.HARM_REPORTED, field) for field in list(harmed)[:1]]
            + self._cautions(fields),
        )

    def _is_readable(self, text: str) -> bool:
        return bool(spelled_words(text)) and not self._known_words.is_foreign(text)

    def _cautions(self, fields: Mapping[str, str]) -> list[FieldCaution]:
        text = fields[_THOUGHT]
        word_count = len(spelled_words(text))
        of_the_thought = {
            Caution.NO_WORDS: word_count == 0,
            Caution.UNFAMILIAR_WORDS: self._known_words.holds_foreign(text),
            Caution.VERY_SHORT: 0 < word_count < 3,
            Caution.LONG_TEXT: word_count > 0 and len(passages(text)) > 1,
        }
        return [FieldCaution(name, _THOUGHT) for name, holds in of_the_thought.items() if holds] + [
            FieldCaution(Caution.UNREADABLE_FIELD, field)
            for field, written in fields.items()
            if field != _THOUGHT and self._known_words.holds_foreign(written)
        ]
