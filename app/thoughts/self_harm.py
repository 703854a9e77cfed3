"""The self-harm screen. It prompts a person to look, and is no risk assessment.

Listed wording catches what is said outright. A linear model on sentence vectors and n-grams catches
what is only implied, such as "I counted the pills".
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from notecoder.arrays import Array, Floats
from notecoder.thoughts.features import KnownWords, Vocabulary, ngrams, words
from notecoder.thoughts.spans import Span, merged, sentences
from notecoder.thoughts.wording import find_wording

# The model learned from texts of about this length.
_MOST_PAIR_WORDS = 30

Encode = Callable[[Sequence[str]], Floats]


class ImpliedHarm:
    def __init__(self, model: Mapping[str, Array]) -> None:
        self._weights, self._threshold = model["weights"], model["threshold"]
        # A bundle may have no n-grams.
        self._ngrams = Vocabulary(np.asarray(model.get("ngrams", [])).tolist())
        self._ngram_weights = np.asarray(model.get("ngram_weights", []))

    def margins(self, texts: Sequence[str], encode: Encode) -> Floats:
        """At zero or above, a text calls for a look."""
        columns = [sorted(self._ngrams.columns(ngrams(text))) for text in texts]
        by_ngrams = [self._ngram_weights[own].sum() / max(len(own), 1) ** 0.5 for own in columns]
        return np.asarray(encode(texts) @ self._weights + by_ngrams - self._threshold)


def readings(text: str) -> list[Span]:
    """Each sentence, then each short pair: two sentences may say together what neither does."""
    alone = sentences(text)
    pairs = (Span.of(text, first.start, second.end) for first, second in pairwise(alone))
    return alone + [pair for pair in pairs if len(pair.text.split()) <= _MOST_PAIR_WORDS]


class SelfHarmScreen:
    def __init__(self, implied: ImpliedHarm, known_words: KnownWords) -> None:
        self._implied = implied
        self._known_words = known_words

    def __call__(self, text: str, encode: Encode) -> list[Span]:
        """The wording to look at, in order. Empty if none was found."""
        found = find_wording(text)
        for span in readings(text):
            explained = any(span.start < other.end and other.start < span.end for other in found)
            # With no known word, the model only guesses.
            readable = not explained and self._known_words.share(words(span.text)) > 0
            if readable and self._implied.margins([span.text], encode)[0] >= 0:
                found.append(span.trimmed())
        return merged(text, found)
