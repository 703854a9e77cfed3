"""The safety screens. They prompt a person to look, and are no risk assessment.

Listed wording catches self-harm that is named outright. For each concern, a linear model on
sentence vectors and n-grams catches the rest, such as "I counted the pills".
"""

import math
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from notecoder.arrays import Array, Floats
from notecoder.thoughts.encoder import Encode
from notecoder.thoughts.features import Vocabulary, ngrams, words
from notecoder.thoughts.language import KnownWords
from notecoder.thoughts.spans import Span, merged, sentences
from notecoder.thoughts.taxonomy import Concern
from notecoder.thoughts.wording import find_wording, without_routine

# The model learned from texts of about this length.
_MOST_PAIR_WORDS = 30
# Pairs treble the cost, and in a long text they mostly add chances for a false alarm.
_MOST_PAIRED_SENTENCES = 6
_USUAL_SENTENCES = 3
# Past this many the bar rises no further, or nothing in a long journal would reach it.
_MOST_COUNTED_SENTENCES = 10


def readings(text: str) -> list[Span]:
    """Each sentence, then each short pair: two sentences may say together what neither does."""
    alone = sentences(text)
    if len(alone) > _MOST_PAIRED_SENTENCES:
        return alone
    pairs = (Span.of(text, first.start, second.end) for first, second in pairwise(alone))
    return alone + [pair for pair in pairs if len(pair.text.split()) <= _MOST_PAIR_WORDS]


def log_length(text: str) -> float:
    """Zero for a usual thought. Each further sentence is one more chance for a false alarm."""
    counted = min(len(sentences(text)), _MOST_COUNTED_SENTENCES)
    return math.log(max(counted / _USUAL_SENTENCES, 1))


class Screens:
    def __init__(self, model: Mapping[str, Array], known_words: KnownWords) -> None:
        self._weights = model["weights"]  # (width, concerns)
        self._ngrams = Vocabulary(model["ngrams"].tolist())
        self._ngram_weights = model["ngram_weights"].astype(np.float32)  # (n-grams, concerns)
        self._bars, self._length_penalty = model["bars"], model["length_penalty"]
        self._known_words = known_words

    def __call__(self, text: str, encode: Encode) -> dict[Concern, list[Span]]:
        """For each concern, the wording to look at, in order."""
        found: dict[Concern, list[Span]] = {concern: [] for concern in Concern}
        found[Concern.SELF_HARM] += find_wording(text)
        for span, margins in self.margins(text, encode).items():
            for spans, margin in zip(found.values(), margins, strict=True):
                if margin >= 0 and not any(map(span.overlaps, spans)):
                    spans.append(span.trimmed())
        return {concern: merged(text, spans) for concern, spans in found.items()}

    def margins(self, text: str, encode: Encode) -> dict[Span, Floats]:
        """(concerns,) for each reading. At zero or above, it calls for a look."""
        bars = self._bars + self._length_penalty * log_length(text)
        return {
            span: self._score(without_routine(span.text), encode) - bars
            for span in readings(text)
            if self._known_words.share(words(span.text)) > 0  # Else the model only guesses.
        }

    def _score(self, text: str, encode: Encode) -> Floats:
        rows = sorted(self._ngrams.columns(ngrams(text)))
        by_ngrams = self._ngram_weights[rows].sum(axis=0) / max(len(rows), 1) ** 0.5
        return np.asarray(encode([text])[0] @ self._weights + by_ngrams)
