"""The RTF fields whose result is drawn, and is not in their text: boxes, drop-downs and symbols."""

import re
from dataclasses import dataclass, field

from notecoder.documents.forms import EMPTY_BOX, TICKED_BOX, chosen_answer, symbol, symbol_font

_BOX, _DROP_DOWN = "1", "2"  # Of \fftype.
_UNTOUCHED = "25"  # Of \ffres: the default stands.
_LONGEST_INSTRUCTION = 200
_SYMBOL = re.compile(r"\s*SYMBOL\s+(0x[0-9a-f]{1,4}|[1-9]\d{0,4})\b", re.IGNORECASE | re.ASCII)


@dataclass
class Field:
    has_result: bool = False
    is_omitted: bool = False
    _instruction: str = ""
    _numbers: dict[str, str] = field(default_factory=dict)
    _choices: list[list[str]] = field(default_factory=list)

    def take_word(self, word: str, number: str) -> None:
        if word == "ffl":
            self._choices.append([])
        elif word in ("fftype", "ffres", "ffdefres"):
            self._numbers[word] = number

    def take_text(self, destination: str, rtf: str) -> None:
        if destination == "fldinst":
            self._instruction = (self._instruction + rtf)[:_LONGEST_INSTRUCTION]
        elif destination == "ffl" and self._choices:
            self._choices[-1].append(rtf)

    @property
    def is_box(self) -> bool:
        return self._numbers.get("fftype") == _BOX or "FORMCHECKBOX" in self._instruction

    def drawn(self, written_before: str) -> str:
        """As RTF."""
        state = self._numbers.get("ffres", _UNTOUCHED)
        state = self._numbers.get("ffdefres", "0") if state == _UNTOUCHED else state
        if self.is_box:
            return TICKED_BOX if state == "1" else EMPTY_BOX
        if self._numbers.get("fftype") == _DROP_DOWN or "FORMDROPDOWN" in self._instruction:
            chosen = self._choices[int(state) :][:1] if state.isdigit() else []
            return chosen_answer("".join(chosen[0]) if chosen else "", written_before)
        if found := _SYMBOL.match(self._instruction):
            return symbol(symbol_font(self._instruction), int(found[1], 0))
        return ""
