"""Tells English, which the models read, from all else."""

from collections.abc import Iterable, Sequence
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from notecoder.runtime.interruption import stopping_point
from notecoder.text.escapes import without_escapes
from notecoder.thoughts.features import words
from notecoder.thoughts.spans import passages, sentences

_FAMILIAR_FROM = 0.4
# Short sentences in these can be made of words that English has too. Other scripts can't.
_LANGUAGES = "en de es fr ht id it nl pl pt ro sv sw tl tr vi".split()
_ENGLISH_FROM = 0.05  # Just under an even share, which is what text with no clues gets.


@cache
def _identifier() -> LanguageIdentifier:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_LANGUAGES)
    return identifier


def spelled_words(text: str) -> list[str]:
    """Without the numbers."""
    return [word for word in words(text) if not word.replace(".", "").isdigit()]


class KnownWords:
    def __init__(self, known: Iterable[str]) -> None:
        self._known = frozenset(known)
        self._identifier = _identifier()

    def share(self, tokens: Sequence[str]) -> float:
        """By letters, since short words such as "no" and "me" are in many languages."""
        known = sum(len(word) for word in tokens if word in self._known)
        return known / max(sum(map(len, tokens)), 1)

    def is_foreign(self, text: str) -> bool:
        """Or gibberish."""
        if not (tokens := spelled_words(text)):
            return False
        if self.share(tokens) < _FAMILIAR_FROM:
            return True
        stopping_point()
        chances = dict(self._identifier.rank(without_escapes(text).lower().encode(errors="ignore")))
        return len(tokens) > 1 and bool(chances["en"] < _ENGLISH_FROM)

    def holds_foreign(self, text: str) -> bool:
        """One sentence in another language may be the one that matters. One name is not."""
        parts = [s.text for s in sentences(text) if len(words(s.text)) > 1 or not s.text.isascii()]
        return any(map(self.is_foreign, [*parts, *(passage.text for passage in passages(text))]))
