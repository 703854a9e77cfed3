"""Mends one-letter slips in long medical words."""

from collections.abc import Iterable, Mapping

from symspellpy import SymSpell, Verbosity

from notecoder.runtime.interruption import stopping_point

# Shorter words have too many real neighbours, and longer ones are not words.
_LENGTHS = range(7, 31)


class Speller:
    def __init__(self, medical_words: Mapping[str, int], other_words: Iterable[str]) -> None:
        """`medical_words` are the corrections, with how common each is."""
        self._correct = frozenset(other_words) | medical_words.keys()
        self._index = SymSpell(max_dictionary_edit_distance=1)
        for word, count in medical_words.items():
            if len(word) + 1 in _LENGTHS:  # A slip may add a letter.
                self._index.create_dictionary_entry(word, count)

    def mend(self, word: str) -> str:
        if len(word) not in _LENGTHS or word in self._correct or not word.isalpha():
            return word
        stopping_point()
        # A changed first letter is more often another word ("afebrile") than a slip.
        nearest = self._index.lookup(word, Verbosity.CLOSEST)
        return next((str(near.term) for near in nearest if near.term[0] == word[0]), word)
