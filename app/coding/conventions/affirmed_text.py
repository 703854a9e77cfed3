"""Searches what a note affirms, for the wordings that rules look for."""

import re
from bisect import bisect_right
from itertools import accumulate

import numpy as np

from notecoder.runtime.interruption import stopping_point
from notecoder.text.note import Note

Span = tuple[int, int]  # A first word, and the one past the last.


class AffirmedText:
    """Folded, spelled-out words, one space apart. A pattern never crosses a sentence."""

    def __init__(self, note: Note, hidden_flags: int) -> None:
        last_words = np.diff(note.sentence, append=-1) != 0
        words = [
            (" _" if flags & hidden_flags else " " + word) + ("\n" if last else "")
            for word, flags, last in zip(
                note.words, note.flags.tolist(), last_words.tolist(), strict=True
            )
        ]
        self._text, self._offsets = "".join(words), [0, *accumulate(map(len, words))]
        # One sentence may be the whole note, and be asked about for each of its codes.
        self._searched: dict[tuple[str, Span], dict[int, tuple[re.Match[str], range]]] = {}

    def search(self, pattern: str, span: Span) -> dict[int, tuple[re.Match[str], range]]:
        """Each match of whole words, with their positions, by its first word."""
        if (pattern, span) not in self._searched:
            stopping_point()
            offsets, found = self._offsets, {}
            # A leading space is found much faster than a word boundary.
            compiled = re.compile(rf" (?:{pattern})\b")
            for match in compiled.finditer(self._text, offsets[span[0]], offsets[span[1]]):
                first = bisect_right(offsets, match.start()) - 1
                found[first] = match, range(first, bisect_right(offsets, match.end() - 1))
            self._searched[pattern, span] = found
        return self._searched[pattern, span]
