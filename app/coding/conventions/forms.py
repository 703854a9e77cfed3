"""A condition's forms are the sibling codes over which the ranker may spread its chance."""

from collections.abc import Container, Iterable, Iterator, Mapping
from typing import TypeVar

from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.nearby import said_nearby, words_of_others
from notecoder.coding.conventions.sentences import Found
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

Value = TypeVar("Value")

# Forms below this stay listed as alternatives, whichever is chosen.
_LEAST_CHANCE = 0.04
_MOST_PLACES = 12
_BEFORE, _AFTER = 4, 6  # In words.
_BREAKS = frozenset({"but", "also", "plus"})


def forms_of(sheet: Worksheet, codes: Container[str]) -> list[Suggestion]:
    """Best first. There are none unless their chances add up to a recommendation."""
    forms = [
        s
        for s in sheet.listed(codes)
        if sheet.recommends(s)
        or (s.score > _LEAST_CHANCE and s.mentions[0].quality > 0 and not s.overruled)
    ]
    # Many faint forms are more likely one doubt than one condition.
    has_leader = forms and forms[0].score >= sheet.threshold / 2
    return forms if has_leader and sum(form.score for form in forms) >= sheet.threshold else []


def places(forms: list[Suggestion]) -> list[Mention]:
    """Where the note speaks of them. What is past counts only if nothing else does."""
    # A lesser form may be matched by picking a word out of the next item.
    found = (m for form in forms for m in form.mentions if form is forms[0] or _is_unbroken(m))
    mentions = list({mention.words: mention for mention in found}.values())
    return ([m for m in mentions if not m.is_past] or mentions)[:_MOST_PLACES]


def _is_unbroken(mention: Mention) -> bool:
    return mention.words[-1] - mention.words[0] < len(mention.words)


def settle(sheet: Worksheet, forms: list[Suggestion], codes: Iterable[str], why: str) -> None:
    """Of all the forms, just these codes are to be recommended."""
    codes = [code for code in codes if sheet.labels.is_billable(code)]
    if not codes or {s.code for s in forms if sheet.recommends(s)} == set(codes):
        return
    for code in codes[1:]:
        sheet.derive(code, [forms], forms[0].mentions, why)
    sheet.replace([s for s in forms if s.code not in codes[1:]], codes[0], why)


def qualifiers(
    sheet: Worksheet,
    pattern: str,
    mentions: Iterable[Mention],
    own: Container[str],
    after: int = _AFTER,
) -> Iterator[Found]:
    """Wordings that describe these mentions, and not a neighbour whose code is outside `own`."""
    taken: set[int] | None = None
    for mention in mentions:
        for found in sheet.search(pattern, mention, reach=after + _BEFORE):
            if taken is None:
                taken = words_of_others(sheet, own)
            if _describes(sheet, found[1], mention, taken, after):
                yield found


def is_called(sheet: Worksheet, pattern: str, mentions: list[Mention], own: Container[str]) -> bool:
    return first_called(sheet, {pattern: True}, mentions, own) is not None


def first_called(
    sheet: Worksheet,
    choices: Mapping[str, Value],
    mentions: list[Mention],
    own: Container[str],
    after: int = _AFTER,
) -> Value | None:
    """The value of the first of these patterns that describes any of the mentions.

    The sentences next to theirs count only where their own say nothing.
    """
    for words, value in choices.items():
        if any(qualifiers(sheet, words, mentions, own, after)):
            return value
    return next((v for w, v in choices.items() if any(said_nearby(sheet, w, mentions, own))), None)


def _describes(
    sheet: Worksheet, cue: Mention, mention: Mention, taken: set[int], after: int
) -> bool:
    sentences = sheet.sentences
    first, last, start, end = mention.words[0], mention.words[-1], cue.words[0], cue.words[-1]
    if start <= last and end >= first:
        return True
    between = range(end + 1, first) if end < first else range(last + 1, start)
    words = sentences.text(between).split()
    if not taken.isdisjoint((*between, *cue.words)) or not _BREAKS.isdisjoint(words):
        return False
    if end < first:
        # "Asthma, severe, and depression" ends one item before the next begins.
        closes_item = start - 1 in taken and not sentences.in_one_clause(end, first)
        return len(between) < _BEFORE and not closes_item and words[-1:] != ["and"]
    opens_item = end + 1 in taken and sentences.in_one_clause(end, end + 1)
    return len(between) < after and not opens_item
