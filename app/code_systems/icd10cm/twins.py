"""Twins are codes that differ only in a detail: side, trimester, intent or seventh character.

One of them, the stem, is matched and ranked for all. A code's details are read from its title.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.code_systems.icd10cm.notation import category

# Here left and right tell two diseases apart, or two places that are no pair.
_UNPAIRED = CodeSet("I21 I27 I44 I45 I50 K51 Q20-Q26 R10.0-R10.1 R10.3-R10.9 R19.0 R19.3")
_BY_INTENT = CodeSet("T36-T65 T71")
_SEVENTH = re.compile(
    r", (?:(?:initial|subsequent) encounter|sequela|(?:other )?fetus|not applicable"
    r"|with(?:out)? tophus|\w+ stage$|stage unspecified).*"
)
_SIDE = re.compile(r"\b(?:right|left|bilateral)\b(?! field)")
_ANY_SIDE = re.compile(r"\b(?:right|left|bilateral|unilateral|(?:non-?)?dominant)\b", re.IGNORECASE)
_TRIMESTER = re.compile(r",? (?:in )?(first|second|third|unspecified) trimester")
_INTENT = re.compile(r",? (accidental|intentional self-harm|assault|undetermined)\b(?: \(\w+\))?")
# What a title gains or loses with its side, as "eye" does in "right eye" and "bilateral".
_WITH_SIDE = re.compile(r"\(s\)|\b(?:unspecified|side|eye|ear|of|the|and|in|on|for)s?\b")


class Details(NamedTuple):
    """Each is empty where the title says nothing."""

    side: str  # Also "unilateral", where a code does not say which.
    dominance: str
    trimester: str
    intent: str
    seventh: str


@lru_cache(maxsize=8192)
def details_of(code: str, title: str) -> Details:
    title = title.lower()
    side = None if code in _UNPAIRED else _SIDE.search(title) or re.search("unilateral", title)
    dominance = re.search(r"(non)?-?dominant side", title)
    trimester = _TRIMESTER.findall(title)
    intent = _INTENT.search(title) if code in _BY_INTENT else None
    return Details(
        side[0] if side else "",
        f"{dominance[1] or ''}dominant" if dominance else "",
        trimester[-1].replace("unspecified", "") if trimester else "",
        intent[1] if intent else "",
        code[7:],
    )


def without_details(code: str, title: str) -> str:
    """The title with no detail but its side."""
    title = _TRIMESTER.sub("", _SEVENTH.sub("", title.lower()) if code[7:] else title.lower())
    return _INTENT.sub("", title) if code in _BY_INTENT else title


def without_side(text: str) -> str:
    return " ".join(_ANY_SIDE.sub("", text).split())


def is_one_character_off(code: str, other: str) -> bool:
    """The seventh counts only where all the others agree: an eye's side can stand there."""
    differing = sum(a != b for a, b in zip(code[:7].ljust(7), other[:7].ljust(7), strict=True))
    return differing == 1 or (not differing and code != other)


def families(titles: Mapping[str, str]) -> Iterator[list[str]]:
    """Each diagnosis of `titles`, among its twins."""
    same_title = defaultdict(list)
    for code, title in titles.items():
        same_title[category(code), without_details(code, title)].append(code)
    alike = defaultdict(list)
    for (head, title), codes in same_title.items():
        words = re.findall(r"\w+", _WITH_SIDE.sub("", without_side(title)))
        alike[head, *(re.sub("(?:ies|y|e?s|e)$", "", word) for word in words)].append(codes)
    for groups in alike.values():
        sided = [g[0] for g in groups if details_of(g[0], titles[g[0]]).side]
        joined: list[str] = []
        for group in groups:
            if any(code == group[0] or is_one_character_off(code, group[0]) for code in sided):
                joined += group
            else:
                yield group
        if joined:
            yield joined


def plainest(family: list[str], titles: Mapping[str, str]) -> str:
    """The stem: the twin that says least."""

    def detail(code: str) -> tuple[object, ...]:
        side, _, trimester, intent, _ = details_of(code, titles[code])
        is_default_intent = intent in ("", "accidental")
        return bool(side), side == "bilateral", bool(trimester), not is_default_intent, code

    return min(family, key=detail)
