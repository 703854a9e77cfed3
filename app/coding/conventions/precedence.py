"""What a note shows of the reason for its encounter, in any code system."""

from collections import defaultdict
from collections.abc import Callable, Container, Mapping

from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.text.sections import SECTION

_OPENING_SENTENCES = 2


def arose_in_hospital(suggestion: Suggestion) -> bool:
    onsets = {mention.attributes.onset for mention in suggestion.mentions}
    return "hospital" in onsets and "poa" not in onsets


def is_stated_reason(suggestion: Suggestion) -> bool:
    return any(
        m.section == SECTION["chief_complaint"] or m.sentence <= _OPENING_SENTENCES
        for m in suggestion.mentions
    )


def section_heads(
    eligible: list[Suggestion], section_worth: Mapping[int, float]
) -> defaultdict[str, float]:
    """What each code earns by being the first of its section."""
    worth, heads = dict(section_worth), defaultdict[str, float](float)
    for _, section, code in sorted(
        (m.words[0], m.section, s.code) for s in eligible for m in s.mentions
    ):
        heads[code] += worth.pop(section, 0)
    return heads


def causes_first(codes: list[str], coded_first: Callable[[str], Container[str]]) -> list[str]:
    """Each code is moved to follow one that its "code first" note names."""
    ordered = list(codes)
    for code in codes:
        underlying = coded_first(code)
        if later := [c for c in ordered[ordered.index(code) + 1 :] if c in underlying]:
            ordered.remove(code)
            ordered.insert(ordered.index(later[0]) + 1, code)
    return ordered
