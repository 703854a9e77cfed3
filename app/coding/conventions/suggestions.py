"""A note's suggested codes, and the views of them that rules ask for."""

from abc import abstractmethod
from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

from notecoder.coding.conventions.mention import Mention
from notecoder.coding.match.candidates import Reason

OUTRIGHT_EXACTNESS = 0.85
# Many phrases are one common word. Their matches are exact, but of low quality and no chance.
_OUTRIGHT_QUALITY, _LEAST_CHANCE = 0.85, 0.01


@dataclass(slots=True, eq=False)
class Suggestion:
    code: str
    score: float
    mentions: list[Mention]  # The best first.
    rule: str | None = None
    partner: str | None = None  # The other half of an etiology and manifestation pair.
    denial: Mention | None = None  # The last place where the note denies it.
    overruled: bool = False

    @property
    def is_named(self) -> bool:
        best = self.mentions[0]
        is_credible = best.quality > _OUTRIGHT_QUALITY or self.score > _LEAST_CHANCE
        return best.exactness > OUTRIGHT_EXACTNESS and is_credible and not self.overruled

    @property
    def is_past(self) -> bool:
        return all(mention.is_past for mention in self.mentions)

    @property
    def current(self) -> list[Mention]:
        return [mention for mention in self.mentions if not mention.is_past]

    def is_inside(self, other: "Suggestion") -> bool:
        best = self.mentions[0]
        is_exact = best.exactness > OUTRIGHT_EXACTNESS and not self.overruled
        return is_exact and any(set(best.words) < set(m.words) for m in other.mentions)

    def shares_sentence(self, other: "Suggestion") -> bool:
        return any(m.sentence == n.sentence for m in self.mentions for n in other.mentions)


class SetAside(NamedTuple):
    reason: Reason
    mentions: list[Mention]


class CodeRanges(Container[str]):
    """A code system's own kind of set, which finds its members without trying every code."""

    @abstractmethod
    def among(self, sorted_codes: list[str]) -> set[str]: ...


class View:
    def __init__(self, members: list[Suggestion]) -> None:
        self.members = members
        self._codes = sorted(suggestion.code for suggestion in members)

    def among(self, codes: Container[str] | None) -> list[Suggestion]:
        if codes is None:
            return list(self.members)
        # Most rules ask for codes that the note has none of.
        if isinstance(codes, CodeRanges) and not (codes := codes.among(self._codes)):
            return []
        return [suggestion for suggestion in self.members if suggestion.code in codes]
