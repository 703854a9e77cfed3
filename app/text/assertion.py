"""Whether each word is negated, uncertain, historical, a relative's, hypothetical or planned.

The method is ConText's (Harkema et al., 2009): a cue governs the words from itself to the end of
the sentence, or to a word that closes its reach.
"""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from notecoder.runtime.interruption import stopping_point

NEGATED, FAMILY, HYPOTHETICAL, PLANNED, UNCERTAIN, HISTORICAL = (1 << bit for bit in range(6))
# No cue sets these. The reader does.
CONSIDERED, SOMEONE_ELSE, OTHER_SENSE = (1 << bit for bit in range(6, 9))
# What is said under one of these is not true of the patient.
NOT_THE_CASE = NEGATED | FAMILY | HYPOTHETICAL | PLANNED | CONSIDERED | SOMEONE_ELSE | OTHER_SENSE
# In order of precedence: "no history of stroke" is negated first.
ASSERTIONS = {
    "negated": NEGATED,
    "family": FAMILY,
    "hypothetical": HYPOTHETICAL,
    "planned": PLANNED,
    "uncertain": UNCERTAIN,
    "historical": HISTORICAL,
}
_REPORTED_AS = {CONSIDERED: UNCERTAIN, SOMEONE_ELSE: FAMILY, OTHER_SENSE: HYPOTHETICAL}

# Words without a comma. A comma renews the reach, so that it covers a long list.
_REACH = 14
_LONGEST_LIST = 80
_ADJACENT_REACH = 2
# Cues that qualify one item, not the list that it opens.
_SINGLE_ITEM = frozenset(
    """not non old prior previous previously remote former status possible possibly
    probable probably likely suspected questionable presumed presumptive versus vs""".split()
)
# After a comma, these show that a new statement has begun: "no fever, mild cough".
_AFFIRMING = frozenset(
    """has had have with positive mild moderate severe some she he patient on likely
    stable""".split()
)
_COPULAS = frozenset({"is", "was", "are", "were"})
_OPINIONS = frozenset({"believe", "think", "feel", "suspect"})
_CONDITIONS = frozenset({"if", "should", "return", "call", "watch"})
_HAVING = frozenset("had has have with died passed diagnosed suffered history developed".split())
_REPORTING = frozenset(
    """reports reported states stated says said notes noted noticed brought brings found
    thinks he she patient child concerns""".split()
)


@dataclass(frozen=True)
class _Cue:
    flag: int
    placement: str


def _load_cues() -> dict[tuple[str, ...], list[_Cue]]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    groups = [(0, name, table[name]) for name in ("inert", "stops")]
    for name, flag in ASSERTIONS.items():
        groups += [(flag, placement, phrases) for placement, phrases in table[name].items()]
    cues: dict[tuple[str, ...], list[_Cue]] = {}
    for flag, placement, phrases in groups:
        for phrase in phrases.split(","):
            cues.setdefault(tuple(phrase.split()), []).append(_Cue(flag, placement))
    return cues


_CUES = _load_cues()
_LENGTHS: dict[str, list[int]] = {}
for _phrase in sorted(_CUES, key=len, reverse=True):
    _LENGTHS[_phrase[0]] = list(dict.fromkeys([*_LENGTHS.get(_phrase[0], []), len(_phrase)]))


def assertion_name(flags: int) -> str:
    for finer, reported in _REPORTED_AS.items():
        flags |= reported if flags & finer else 0
    return next((name for name, flag in ASSERTIONS.items() if flags & flag), "present")


def sentence_assertions(words: list[str], gaps: list[str]) -> list[int]:
    """Each word's flags. `gaps[i]` is the text before `words[i]`."""
    flags = [0] * len(words)
    found = list(_find_cues(words, gaps))
    if not found:
        return flags
    stops = {first for first, _, cue in found if cue.placement == "stops"}
    stops_and_cues = stops | {first for first, _, cue in found if cue.flag}
    answers = {
        first for first, end, cue in found if cue.placement == "answers" and _ends(gaps, end)
    }
    for first, end, cue in found:
        stopping_point()
        reach: list[int] = []
        if cue.placement == "answers":
            reach += _backward(gaps, first, stops, _REACH) if first in answers else ()
        elif cue.placement == "adjacent":
            reach += _backward(gaps, first, stops, _ADJACENT_REACH)
        elif cue.placement in ("after", "both"):
            reach += _backward(gaps, first, stops_and_cues, _REACH)
        answered = first in answers and first > 0 and ":" in gaps[first]
        is_relative = cue.placement == "relatives" and _has_something(words, gaps, end)
        if is_relative or (cue.placement in ("before", "both") and not answered):
            reach += _forward(words, gaps, first, end, stops, cue.flag)
        for index in reach:
            flags[index] |= cue.flag
    return flags


def _find_cues(words: list[str], gaps: list[str]) -> Iterator[tuple[int, int, _Cue]]:
    end = 0
    for first, word in enumerate(words):
        if first < end or word not in _LENGTHS or _is_age(words, first):
            continue
        stopping_point()
        phrase = _longest_cue(words, gaps, first)
        if phrase and not _gives_way(phrase, words, gaps, first):
            end = first + len(phrase)
            yield from ((first, end, cue) for cue in _CUES[phrase])


def _longest_cue(words: list[str], gaps: list[str], first: int) -> tuple[str, ...]:
    for length in _LENGTHS.get(words[first], ()):
        phrase = tuple(words[first : first + length])
        if phrase in _CUES and not any(map(_pauses, gaps[first + 1 : first + len(phrase)])):
            return phrase
    return ()


def _gives_way(phrase: tuple[str, ...], words: list[str], gaps: list[str], first: int) -> bool:
    """In "was negative for flu" and "is likely flu", the cue that looks forward is meant."""
    if phrase[0] not in _COPULAS or _ends(gaps, first + len(phrase)):
        return False
    later = _longest_cue(words, gaps, first + 1)
    looks_forward = any(cue.placement == "before" for cue in _CUES.get(later, ()))
    return looks_forward and len(later) + 1 >= len(phrase) and _CUES[phrase][0].flag != PLANNED


def _is_age(words: list[str], index: int) -> bool:
    units = ("year", "yr", "month", "week", "day")
    return words[index] == "old" and words[index - 1].removesuffix("s") in units


def _has_something(words: list[str], gaps: list[str], end: int) -> bool:
    """ "Mother had", "father with" and "sister:", but not "mother reports" or "mother's pills"."""
    if end < len(gaps) and gaps[end].strip() in (":", "-"):
        return True
    following = takewhile(lambda word: word not in _REPORTING, words[end : end + 4])
    return not _HAVING.isdisjoint(following)


def _pauses(gap: str) -> bool:
    return "," in gap or ":" in gap


def _ends(gaps: list[str], end: int) -> bool:
    return end >= len(gaps) or "," in gaps[end] or ")" in gaps[end]


def _forward(
    words: list[str], gaps: list[str], first: int, end: int, stops: set[int], flag: int
) -> Iterator[int]:
    left, bracketed = _REACH, False
    one_item = words[first] in _SINGLE_ITEM and (end - first == 1 or flag != NEGATED)
    # "If she has a fever" and "do not think she has pneumonia" govern a whole clause.
    takes_clause = flag in (HYPOTHETICAL, FAMILY) or words[end - 1] in _OPINIONS
    conditional = words[first] in _CONDITIONS
    for index in range(end, min(len(words), end + _LONGEST_LIST)):
        gap = gaps[index]
        bracketed |= "(" in gap
        if "," in gap:
            if one_item and not _continues_list(words, index, first):
                return
            if words[index] in _AFFIRMING and flag != FAMILY and not conditional:
                return
            left = _REACH
        new_label = ":" in gap and index > end
        closed = ")" in gap and not bracketed
        hedged_cause = flag == UNCERTAIN and index == end  # "Likely due to flu".
        stopped = index in stops and not (hedged_cause or (takes_clause and index - end < 4))
        if not left or new_label or closed or stopped:
            return
        left -= 1
        yield index


def _continues_list(words: list[str], index: int, cue: int) -> bool:
    """ "Has not had fever, chills or cough" goes on. "Not eating, vomiting" does not."""
    return words[cue] == "not" and "or" in words[index : index + _REACH]


def _backward(gaps: list[str], first: int, stops: set[int], reach: int) -> Iterator[int]:
    for index in range(first - 1, max(first - 1 - reach, -1), -1):
        if index in stops:
            return
        yield index
        # In "gout (controlled: no)", the answer is to the question in the brackets.
        if _pauses(gaps[index]) or ("(" in gaps[index] and ":" in gaps[first]):
            return
