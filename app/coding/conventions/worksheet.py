"""The worksheet that the rules edit: a note's suggestions, and what was set aside."""

import math
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

from notecoder.coding.conventions.durations import weeks_since
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.precision import Effect, Move, Precision
from notecoder.coding.conventions.sentences import LONGEST_REACH, Found, Sentences
from notecoder.coding.conventions.suggestions import SetAside, Suggestion, View
from notecoder.coding.encounter import Encounter
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.space import LabelSpace
from notecoder.coding.labels.tables import CodeTables
from notecoder.coding.match.candidates import Reason
from notecoder.runtime.interruption import stopping_point
from notecoder.text.assertion import NOT_THE_CASE, UNCERTAIN

# A list is of codes for one condition, any one of which would do. So their chances add up.
Premise = Suggestion | list[Suggestion]
_JUST_UNDER = 0.99
_MOST_PLACES = 8


class Ground(NamedTuple):
    """Something that speaks for a code as the principal diagnosis."""

    worth: float
    why: str


@dataclass
class Worksheet:
    sentences: Sentences
    encounter: Encounter  # Completed from the note.
    knowledge: Knowledge
    forbidden: Container[str]  # By the setting, or by the age or sex that the caller gave.
    threshold: float
    suggestions: dict[str, Suggestion]
    set_aside: dict[str, SetAside] = field(default_factory=dict)
    moves: dict[tuple[str, Effect, str], Move] = field(default_factory=dict)
    grounds: dict[str, list[Ground]] = field(default_factory=dict)  # A stay's, by code.

    @property
    def labels(self) -> LabelSpace:
        return self.knowledge.labels

    @property
    def tables(self) -> CodeTables:
        return self.knowledge.tables

    @property
    def is_outpatient(self) -> bool:
        return self.encounter.setting == "outpatient"

    def recommends(self, suggestion: Suggestion) -> bool:
        return suggestion.score >= self.threshold

    def listed(self, codes: Container[str] | None = None) -> list[Suggestion]:
        """Best first, as are `matched`, `named` and `accepted`."""
        return self._ranked.among(codes)

    def matched(self, codes: Container[str]) -> list[Suggestion]:
        """Those that any of the note's words match, however loosely."""
        return [s for s in self._ranked.among(codes) if s.mentions[0].quality > 0]

    def named(self, codes: Container[str] | None = None) -> list[Suggestion]:
        """Those that the note names outright, recommended or not, and no rule has overruled."""
        return self._named.among(codes)

    def named_with(self, main: Suggestion, codes: Container[str]) -> list[Suggestion]:
        """Those named in its sentences, even inside its phrase, which leaves them no chance."""
        return [
            s
            for s in self._ranked.among(codes)
            if s is not main
            and s.shares_sentence(main)
            and (self.recommends(s) or s.is_named or s.is_inside(main))
        ]

    def mentions_of(self, codes: Container[str]) -> list[Mention]:
        """Every place that may speak of these, set aside or not, and one to a sentence."""
        aside: list[Suggestion | SetAside] = [
            entry for code, entry in self.set_aside.items() if code in codes
        ]
        mentions = (m for s in (*self.listed(codes), *aside) for m in s.mentions[:_MOST_PLACES])
        return list({mention.sentence: mention for mention in mentions}.values())

    def accepted(self, codes: Container[str] | None = None) -> list[Suggestion]:
        return self._accepted.among(codes)

    def search(
        self,
        pattern: str,
        *about: Suggestion | Mention,
        reach: int = LONGEST_REACH,
        any_status: bool = False,
    ) -> Iterator[Found]:
        """What the mentions' own sentences affirm, within `reach` words of them."""
        hidden = 0 if any_status else NOT_THE_CASE | UNCERTAIN * self.is_outpatient
        mentions = (m for a in about for m in ([a] if isinstance(a, Mention) else a.mentions))
        for span in dict.fromkeys(self.sentences.around(m, reach) for m in mentions):
            stopping_point()
            yield from (f for f in self.sentences.search(pattern, span) if not f[1].flags & hidden)

    def find(
        self,
        pattern: str,
        *about: Suggestion | Mention,
        reach: int = LONGEST_REACH,
        any_status: bool = False,
    ) -> Mention | None:
        found = self.search(pattern, *about, reach=reach, any_status=any_status)
        return next((mention for _, mention in found), None)

    def neighbours(self, mention: Mention, before: int = 1, after: int = 1) -> list[Mention]:
        """So many whole sentences on each side of its own, the following ones first."""
        found: list[Mention] = []
        for step, count in (1, after), (-1, before):
            last = mention
            for _ in range(count):
                if not (sentence := self.sentences.beside(last, step)):
                    break
                found.append(last := sentence)
        return found

    def find_cause(self, pattern: str, effect: Suggestion) -> Mention | None:
        """In the words that the note gives as its cause."""
        causes = filter(None, (mention.attributes.cause for mention in effect.mentions))
        return next((m for span in causes for _, m in self.sentences.search(pattern, span)), None)

    def weeks_since(self, mention: Mention) -> float | None:
        date = mention.attributes.date
        return weeks_since(self.sentences.text(date)) if date else None

    def begin(self, rule: str, precision: Precision) -> None:
        self._rule, self._precision = rule, precision

    def derive(
        self, code: str, premises: Iterable[Premise], mentions: list[Mention], why: str | None
    ) -> None:
        """With no premise the wording alone calls for it, and the precision is its chance."""
        if self._allows(code):
            self._raise("derives", code, math.prod(map(_chance, premises)), mentions, why)

    def replace(self, forms: list[Suggestion], code: str, why: str | None) -> None:
        """Whichever of these codes the note seemed to call for, it is `code`."""
        others = [form for form in forms if form.code != code]
        if others and self._allows(code):
            held = [self.suggestions[code]] if code in self.suggestions else []
            self._raise("replaces", code, _chance(others + held), forms[0].mentions, why)
            is_doubtful = not self.recommends(self.suggestions[code])
            for other in others:
                # A rule that is mostly wrong must not leave the condition with no code.
                left = other.score * (1 - self._precision["replaces"])
                if is_doubtful and left >= self.threshold:
                    other.score = left
                else:
                    self.suggestions.pop(other.code, None)

    def complete(self, stem: Suggestion, codes: Iterable[str], why: str | None = None) -> None:
        """The same suggestion under its full code, or under two, as for left and right."""
        codes = [code for code in codes if self._allows(code)]
        if not codes or codes == [stem.code]:
            return
        self.withdraw(stem)
        for code in codes:
            self.set_aside.pop(code, None)
            if code not in self.suggestions or self.suggestions[code].score < stem.score:
                self.suggestions[code] = replace(stem, code=code, rule=stem.rule or why)
        self._changed()

    def withdraw(self, suggestion: Suggestion) -> None:
        """It is no code at all for this encounter, so it is not even listed."""
        if self.suggestions.get(suggestion.code) is suggestion:
            del self.suggestions[suggestion.code]
            self._changed()

    def overrule(self, suggestion: Suggestion, why: str) -> None:
        """It is still listed, but never recommended."""
        if self.recommends(suggestion):
            chance = self._move("overrules", suggestion.code, suggestion.score, 0)
            suggestion.score = min(chance, self.threshold * _JUST_UNDER)
        suggestion.rule, suggestion.overruled = why, True
        self._changed()

    def put_aside(self, suggestion: Suggestion, reason: Reason) -> None:
        if self.recommends(suggestion):
            self._move("overrules", suggestion.code, suggestion.score, 0)
        self.suggestions.pop(suggestion.code, None)
        self.set_aside[suggestion.code] = SetAside(reason, suggestion.mentions)
        self._changed()

    def _allows(self, code: str) -> bool:
        return self.labels.is_billable(code) and code not in self.forbidden

    def _raise(
        self, effect: Effect, code: str, target: float, mentions: list[Mention], why: str | None
    ) -> None:
        self.set_aside.pop(code, None)
        held = self.suggestions.setdefault(code, Suggestion(code, 0, mentions))
        # Saying a thing twice makes it no likelier.
        is_repeat = any((self._rule, e, code) in self.moves for e in ("derives", "confirms"))
        if target > held.score and (effect == "replaces" or not is_repeat):
            if not self.recommends(held):
                held.mentions, held.rule, held.overruled = mentions, why, False
            elif effect == "derives":
                effect = "confirms"
            held.score = self._move(effect, code, held.score, target)
        held.rule = held.rule or why
        self._changed()

    def _move(self, effect: Effect, code: str, before: float, target: float) -> float:
        move = self.moves[self._rule, effect, code] = Move(self._rule, effect, code, before, target)
        return move.chance(self._precision[effect])

    def _changed(self) -> None:
        for view in ("_ranked", "_accepted", "_named"):
            vars(self).pop(view, None)

    @cached_property
    def _ranked(self) -> View:
        return View(sorted(self.suggestions.values(), key=attrgetter("score"), reverse=True))

    @cached_property
    def _accepted(self) -> View:
        return View(list(takewhile(self.recommends, self._ranked.members)))

    @cached_property
    def _named(self) -> View:
        return View([s for s in self._ranked.members if self.recommends(s) or s.is_named])


def _chance(premise: Premise) -> float:
    if isinstance(premise, Suggestion):
        return premise.score
    return min(1, sum(form.score for form in premise))
