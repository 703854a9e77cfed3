"""What a mention's own sentence says of when its condition began."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from notecoder.coding.claim import Poa
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.sentences import Sentences

_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_STATED: dict[str, Poa] = {"unknown": "U", "not_present": "N", "present": "Y"}
_STATEMENT = "|".join(f"(?P<{name}>{_WORDS[name]})" for name in _STATED)
_AROSE_OR_DATED = f"{_WORDS['arose']}|{_WORDS['dated']}"
_STATEMENT_REACH, _CUE_REACH, _ITEM_REACH = 10, 14, 3  # In words.


class OnsetWording:
    def __init__(self, sentences: Sentences, named: set[int]) -> None:
        """`named` holds the words of the diagnoses, which a wording does not reach back across."""
        self._sentences, self._named = sentences, named

    def stated(self, mention: Mention) -> Poa | None:
        """By the nearest wording that no other diagnosis stands before."""
        first, last = mention.words[0], mention.words[-1]
        found = []
        span = self._sentences.around(mention, _STATEMENT_REACH)
        for match, cue in self._sentences.search(_STATEMENT, span):
            between = range(min(last, cue.words[-1]) + 1, max(first, cue.words[0]))
            # As in "sepsis (POA), hypokalemia".
            item = range(self._sentences.around(cue, _ITEM_REACH).start, cue.words[0])
            is_anothers = cue.words[0] < first and not self._named.isdisjoint(item)
            if self._named.isdisjoint(between) and not is_anothers:
                found.append((len(between), _STATED[str(match.lastgroup)]))
        return min(found)[1] if found else None

    def arose(self, mention: Mention, by_date: bool) -> bool:
        """`by_date` lets a time in the stay be its onset, and not just when it was dealt with."""
        is_dated = by_date and self._cue(_WORDS["dated"], mention)
        is_onset = is_dated and not self._cue(_WORDS["found"], mention)
        return bool(is_onset or self._cue(_WORDS["arose"], mention)) and not self.came_with(mention)

    def came_with(self, mention: Mention) -> bool:
        came, arose = self._cue(_WORDS["came_with"], mention), self._cue(_AROSE_OR_DATED, mention)
        if not (came and arose):
            return came is not None
        first = mention.words[0]
        if came.words[0] > first:
            return True  # "Developed it at home."
        return came.words > arose.words or arose.words[0] > first

    def of_arrival(self, span: range) -> Iterator[range]:
        """The words beside each "on admission" and the like."""
        for _, cue in self._sentences.search(_WORDS["of_arrival"], span):
            yield self._sentences.around(cue, _STATEMENT_REACH)

    def _cue(self, pattern: str, mention: Mention) -> Mention | None:
        """The last before the mention, or else the first after it with no other name between."""
        sentences, first, last = self._sentences, mention.words[0], mention.words[-1]
        cues = [cue for _, cue in sentences.search(pattern, sentences.around(mention, _CUE_REACH))]
        # In "postoperative ileus, anemia", the word is a part of the other's name.
        before = [
            cue
            for cue in cues
            if cue.words[0] <= last
            if sentences.in_one_clause(cue.words[0], first) or not self._opens_name(cue)
        ]
        after = (
            cue
            for cue in cues
            if cue.words[0] > last and sentences.in_one_clause(last, cue.words[0])
            if self._named.isdisjoint(range(last + 1, cue.words[0] + 1))
        )
        return before[-1] if before else next(after, None)

    def _opens_name(self, cue: Mention) -> bool:
        words = range(cue.words[0], cue.words[-1] + 1)
        return any(self._sentences.search(_WORDS["adjective"], words))
