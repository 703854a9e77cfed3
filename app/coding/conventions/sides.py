"""The side of the body that a note gives for a condition."""

from collections import Counter
from collections.abc import Container

from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.nearby import said_nearby
from notecoder.coding.conventions.worksheet import Worksheet

_NO_SIDE = r"(?! (?:ventric\w+|atri\w+|heart|handed|hand dominant|shift|now|away|against|o\b|\d))"
_SIDE = (
    r"(?P<bilateral>bilateral(?:ly)?|both|b l|ou"
    r"|(?:left|right) (?:and|(?:\w+ )?than) (?:the )?(?:left|right))"
    rf"|(?P<left>left|lt|l){_NO_SIDE}|(?P<right>right|rt|r){_NO_SIDE}"
)
_BEFORE, _AFTER, _REACH = 5, 7, 12  # In words. Further off, the reader must agree.
_JOINS = frozenset({"and", "but", "with"})
_BOTH = frozenset({"left", "right"})
# With this share of a condition's mentions on each side, it is on both.
_LEAST_SHARE = 0.3


def sides_stated(sheet: Worksheet, mentions: list[Mention]) -> frozenset[str]:
    """Left, right, both or neither."""
    sides = [side for mention in mentions if (side := _side_of(sheet, mention))]
    if not sides:
        return frozenset()
    votes = Counter(sides)
    leader = votes.most_common(1)[0][0]
    is_split = min(votes["left"], votes["right"]) > _LEAST_SHARE * len(sides)
    return _BOTH if is_split or "bilateral" in (leader, sides[0]) else frozenset({leader})


def sides_nearby(sheet: Worksheet, mentions: list[Mention], own: Container[str]) -> frozenset[str]:
    """As on a form's line "Side: left"."""
    sides = {str(match.lastgroup) for match, _ in said_nearby(sheet, _SIDE, mentions, own)}
    return _BOTH if "bilateral" in sides else frozenset(sides)


def _side_of(sheet: Worksheet, mention: Mention) -> str | None:
    found = sheet.search(_SIDE, mention, reach=_REACH, any_status=True)
    near = [
        (distance, side)
        for match, said in found
        for side in [str(match.lastgroup)]
        if (distance := _distance(sheet, mention, said, side)) is not None
    ]
    return min(near)[1] if near else None


def _distance(sheet: Worksheet, mention: Mention, said: Mention, side: str) -> int | None:
    """None if it is another name's side."""
    before, after = mention.words[0] - said.words[-1], said.words[0] - mention.words[-1]
    if max(before, after) <= 0:
        return 0
    first = said.words[-1] if before > 0 else mention.words[-1]
    span = range(first, first + max(before, after) + 1)
    is_joined = not _JOINS.isdisjoint(sheet.sentences.text(span).split()[1:-1])
    is_own_clause = sheet.sentences.in_one_clause(span[0], span[-1])
    if 0 < before <= _BEFORE and is_own_clause:
        return before + 3 * is_joined
    if 0 < after <= (_AFTER if is_own_clause else 2) and not is_joined:
        return after + 1 + 2 * (not is_own_clause)
    return _REACH + max(before, after) if mention.attributes.side == side else None
