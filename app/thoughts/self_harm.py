"""The self-harm screen. It prompts a person to look, and is no risk assessment.

Listed wording catches what is said outright. A linear model on sentence vectors catches what is
only implied, such as "I counted the pills".
"""

from collections.abc import Callable, Sequence

from app.arrays import Floats
from app.runtime.bundle import Bundle
from app.thoughts.features import KnownWords, words
from app.thoughts.spans import Span, merged, sentences
from app.thoughts.wording import find_wording


class SelfHarmScreen:
    def __init__(self, bundle: Bundle, known_words: KnownWords) -> None:
        model = bundle.arrays("screen")
        self._weights, self._threshold = model["weights"], model["threshold"]
        self._known_words = known_words

    def __call__(self, text: str, encode: Callable[[Sequence[str]], Floats]) -> list[Span]:
        """The wording to look at, in order. Empty if none was found."""
        listed = find_wording(text)
        unexplained = [
            sentence
            for sentence in sentences(text)
            if self._known_words.share(words(sentence.text)) > 0  # Else the model only guesses.
            and not any(sentence.start <= span.start < sentence.end for span in listed)
        ]
        if not unexplained:
            return merged(text, listed)
        margins = encode([sentence.text for sentence in unexplained]) @ self._weights
        flagged = zip(unexplained, margins >= self._threshold, strict=True)
        return merged(text, listed + [sentence.trimmed() for sentence, flag in flagged if flag])
