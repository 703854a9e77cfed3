"""The escape sequences of terminals and printers, which nobody who reads the text sees."""

import re
from bisect import bisect_left, bisect_right

from notecoder.runtime.interruption import stopping_point

_SEQUENCE = re.compile(
    r"""(?:\x1b\[|\x9b) (?: [\d;]*+(?P<moves>[A-Hdf`])
                          | (?:[0-?]++[ -/]?)?[@-~] )                  # colours, and the like
      | (?:\^\[|[␛\ufffd]) \[ [\d;]*+ [mK]                             # the same, once pasted
      | \x1b (?: [\]PX^_] [^\x07\x1b\x9c\r\n]*+ (?:[\x07\x9c]|\x1b\\)  # links and titles
               | [&()*][a-z] (?:[\d.+-]++[a-z])*+ [\d.+-]++[A-Z]       # a printer's fonts
               | [#$%(-/]{1,2}[0-~]                                    # character sets
               | [6-9=>\\cDEHM] )""",
    re.VERBOSE | re.ASCII,
)


def without_escapes(text: str) -> str:
    return _SEQUENCE.sub(_shown_for, text)


def _shown_for(sequence: re.Match[str]) -> str:
    """A colour may change within a word, but a move of the cursor parts two."""
    stopping_point()
    return " " if sequence["moves"] else ""


class ShownText:
    """`text` has no escapes. `starts` and `ends` turn its offsets into the original's."""

    def __init__(self, original: str) -> None:
        self._places: list[int] = []
        self._removed = [0]
        for sequence in _SEQUENCE.finditer(original):
            self._places.append(sequence.start() - self._removed[-1])
            self._removed.append(self._removed[-1] + len(sequence[0]) - len(_shown_for(sequence)))
        self.has_escapes = bool(self._places)
        self.text = without_escapes(original) if self._places else original

    def span(self, start: int, end: int) -> tuple[int, int]:
        stopping_point()
        return self.starts([start])[0], self.ends([end])[0]

    def starts(self, offsets: list[int]) -> list[int]:
        if not self._places:
            return offsets
        return [at + self._removed[bisect_right(self._places, at)] for at in offsets]

    def ends(self, offsets: list[int]) -> list[int]:
        if not self._places:
            return offsets
        return [at + self._removed[bisect_left(self._places, at)] for at in offsets]
