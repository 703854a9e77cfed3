"""Finds a note's headings, and so the section that each word stands in."""

from collections.abc import Iterator
from dataclasses import dataclass

from notecoder.runtime.interruption import stopping_point
from notecoder.text.sections import (
    FIRST_WORDS,
    HEADINGS,
    IGNORED,
    ONE_PARAGRAPH,
    SECTION,
    heading_key,
)
from notecoder.text.sentences import has_blank_line, has_line_break

_OPENERS = frozenset("An The This He She His Her There".split())
# Headings that also open a name, as in "General Surgery was consulted".
_OPEN_NAMES = frozenset("general social lab laboratory medicine surgery radiology plan".split())
_LONGEST_HEADING = 7
_LONGEST_PARAGRAPH = 100
_LONGEST_ITEM = 300
_BULLETS = ("-", "•", "·", "▪", "●")


@dataclass(frozen=True)
class Heading:
    first: int
    end: int
    section: int


def find_headings(
    words: list[str], gaps: list[str], opens: list[bool], written: list[str]
) -> list[Heading]:
    """Known headings that end in a colon, fill a line, or did before the line breaks were lost.

    `opens` marks the words that start a sentence, and `written` has them in their own case.
    """
    headings: list[Heading] = []
    label_start = 0
    for end in range(1, len(words) + 1):
        stopping_point()
        if opens[end - 1] or ":" in gaps[end - 1]:
            label_start = end - 1
        if gaps[end] != " " and gaps[end].lstrip(" \t)*").startswith(":"):
            firsts = range(max(label_start, end - _LONGEST_HEADING), end)
        elif end - label_start > _LONGEST_HEADING:
            continue
        elif end < len(words) and written[end] in _OPENERS and gaps[end] == " ":
            # A capital in mid-sentence: a title and a heading may both have run into the text.
            starts = (i for i in range(label_start, end) if written[i][0].isupper())
            label_start = next((i for i in starts if heading_key(words[i:end]) in HEADINGS), end)
            firsts = range(label_start, end)[:1]
        elif words[label_start] not in FIRST_WORDS:
            continue
        elif _fills_line(gaps, label_start, end) or _runs_into_text(
            written, gaps, label_start, end
        ):
            firsts = range(label_start, label_start + 1)
        else:
            continue
        for first in firsts:
            key = heading_key(words[first:end])
            # One word at the end of a longer label ("cardiac exam:") is too weak a sign.
            if key in HEADINGS and (len(key) > 1 or first == label_start or "diagnosis" in key):
                while headings and headings[-1].end > first:  # "Assessment" of "Assessment Plan".
                    headings.pop()
                headings.append(Heading(first, end, HEADINGS[key]))
                break
    return list(_outside_lists(headings, gaps))


def _outside_lists(headings: list[Heading], gaps: list[str]) -> Iterator[Heading]:
    """In a list under "Family history", the item "- Diagnosis: stroke" is still a relative's."""
    listed_until = 0
    for heading in headings:
        if heading.first >= listed_until:
            yield heading
            listed_until = _list_end(heading, gaps)


def _list_end(heading: Heading, gaps: list[str]) -> int:
    """The end of the bulleted lines right under a heading that silences them."""
    end, count = heading.end, len(gaps) - 1
    if heading.section not in ONE_PARAGRAPH or _opens_item(f"\n{gaps[heading.first]}"):
        return end
    while end < count and _opens_item(gaps[end]):
        if end > heading.end and has_blank_line(gaps[end]):
            break
        line_end = next((i for i in range(end + 1, count) if has_line_break(gaps[i])), count)
        if line_end - end > _LONGEST_ITEM:
            break
        end = line_end
    return end


def _opens_item(gap: str) -> bool:
    return has_line_break(gap) and f"{gap} ".splitlines()[-1].lstrip().startswith(_BULLETS)


def _runs_into_text(written: list[str], gaps: list[str], first: int, end: int) -> bool:
    if end == len(written) or not written[first][0].isupper():
        return False
    listed = gaps[end] in (" - ", " • ") or (written[end] == "1" and gaps[end + 1].startswith("."))
    if not (listed or written[end].istitle()) or written[end - 1].lower() in IGNORED:
        return False
    return listed or end - first > 1 or written[first].lower() not in _OPEN_NAMES


def _fills_line(gaps: list[str], first: int, end: int) -> bool:
    if gaps[end] == " " or gaps[end].startswith((".", ",")):
        return False
    return has_line_break(gaps[end]) and (first == 0 or has_line_break(gaps[first]))


def section_of_words(headings: list[Heading], gaps: list[str]) -> list[int]:
    count = len(gaps) - 1
    sections = [SECTION["none"]] * count
    for heading, end in zip(headings, [*(h.first for h in headings[1:]), count], strict=False):
        if heading.section in ONE_PARAGRAPH:
            limit = max(heading.end + _LONGEST_PARAGRAPH, _list_end(heading, gaps) - 1)
            later = range(heading.end + 1, end)
            end = next((i for i in later if has_blank_line(gaps[i]) or i > limit), end)
        sections[heading.first : end] = [heading.section] * (end - heading.first)
    return sections
