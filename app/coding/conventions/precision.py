"""How far a rule is believed.

A rule names a target for a code's chance: that of its premises, or 0 to overrule it. The chance
moves from where it stood towards the target, by the share of such moves that labelled notes bore
out. So a code that nothing else suggested scores its premises' chance times that precision.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

# A rule confirms a code that was recommended already, and derives one that was not.
Effect = Literal["derives", "confirms", "replaces", "overrules"]
Precision = Mapping[Effect, float]

# The row for all rules together, which also stands for one that has not been measured.
ANY_RULE = "any_rule"
# A rule starts with this many moves at all rules' precision, so that a few notes don't decide it.
_PRIOR_MOVES = 4
_LEAST, _MOST = 0.02, 0.98


class Move(NamedTuple):
    rule: str
    effect: Effect
    code: str
    before: float
    target: float

    def chance(self, precision: float) -> float:
        return self.before + precision * (self.target - self.before)


def measured_precisions(judged: Iterable[tuple[Move, bool]]) -> dict[str, dict[Effect, float]]:
    """By rule, from its moves and whether each one's code was right."""
    asked: defaultdict[tuple[str, Effect], float] = defaultdict(float)
    borne_out: defaultdict[tuple[str, Effect], float] = defaultdict(float)
    for move, right in judged:
        direction = 1 if move.target > move.before else -1
        asked[move.rule, move.effect] += direction * (move.target - move.before)
        borne_out[move.rule, move.effect] += direction * (right - move.before)
    precisions: dict[str, dict[Effect, float]] = {ANY_RULE: {}}
    for effect in sorted({effect for _, effect in asked}):
        keys = [key for key in asked if key[1] == effect]
        # No rule counts for more than the prior, or the busiest would speak for all.
        shares = [min(1, _PRIOR_MOVES / asked[key]) for key in keys]
        usual = precisions[ANY_RULE][effect] = _bounded(
            sum(share * borne_out[key] for share, key in zip(shares, keys, strict=True))
            / sum(share * asked[key] for share, key in zip(shares, keys, strict=True))
        )
        for key in keys:
            precision = (borne_out[key] + _PRIOR_MOVES * usual) / (asked[key] + _PRIOR_MOVES)
            precisions.setdefault(key[0], {})[effect] = _bounded(precision)
    return precisions


def _bounded(precision: float) -> float:
    return round(min(max(precision, _LEAST), _MOST), 2)
