"""The section of a note that each word stands in."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from app.text.sentences import has_blank_line, has_line_break

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_IGNORED = frozenset({"of", "on", "at", "for", "the", "and", "to", "upon", "in", "s"})
_LONGEST_HEADING = 7
_LONGEST_PARAGRAPH = 100

SECTIONS = ("none", *_TABLE)
SECTION = {name: number for number, name in enumerate(SECTIONS)}
# These silence what stands in them, so they must not run on past their own paragraph.
_ONE_PARAGRAPH = (SECTION["family_history"], SECTION["allergies"], SECTION["surgical_history"])


@dataclass(frozen=True)
class Heading:
    first: int
    end: int
    section: int


def _key(words: list[str]) -> tuple[str, ...]:
    kept = (word for word in words if word not in _IGNORED)
    return tuple("diagnosis" if word.startswith("diagnos") else word.rstrip("s") for word in kept)


_HEADINGS = {
    _key(heading.split()): SECTION[name]
    for name, headings in _TABLE.items()
    for heading in headings.split(",")
}


def find_headings(words: list[str], gaps: list[str], opens: list[bool]) -> list[Heading]:
    """Known headings that end in a colon or fill a line. `opens` marks sentence starts."""
    headings, label_start = [], 0
    for end in range(1, len(words) + 1):
        if opens[end - 1] or ":" in gaps[end - 1]:
            label_start = end - 1
        if gaps[end] == " ":
            continue
        if gaps[end].lstrip(" \t)*").startswith(":"):
            firsts = range(max(label_start, end - _LONGEST_HEADING), end)
        elif _fills_line(gaps, label_start, end):
            firsts = range(label_start, label_start + 1)
        else:
            continue
        for first in firsts:
            key = _key(words[first:end])
            # One word at the end of a longer label ("cardiac exam:") is too weak a sign.
            if key in _HEADINGS and (len(key) > 1 or first == label_start or "diagnosis" in key):
                headings.append(Heading(first, end, _HEADINGS[key]))
                break
    return headings


def _fills_line(gaps: list[str], first: int, end: int) -> bool:
    alone = (first == 0 or has_line_break(gaps[first])) and has_line_break(gaps[end])
    return alone and end - first <= _LONGEST_HEADING and not gaps[end].startswith((".", ","))


def section_of_words(headings: list[Heading], gaps: list[str]) -> list[int]:
    count = len(gaps) - 1
    sections = [SECTION["none"]] * count
    for heading, end in zip(headings, [*(h.first for h in headings[1:]), count], strict=False):
        if heading.section in _ONE_PARAGRAPH:
            later, limit = range(heading.end + 1, end), heading.end + _LONGEST_PARAGRAPH
            end = next((i for i in later if has_blank_line(gaps[i]) or i > limit), end)
        sections[heading.first : end] = [heading.section] * (end - heading.first)
    return sections
