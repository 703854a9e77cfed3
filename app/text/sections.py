"""The sections of a note, and the headings that name them."""

import tomllib
from pathlib import Path

from notecoder.text.tokens import tokenize

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
IGNORED = frozenset({"of", "on", "at", "for", "the", "and", "to", "upon", "in", "s"})
_DIAGNOSIS = frozenset({"diagnosis", "diagnoses", "diagnostic", "diagnostics"})
_LONGEST_TITLE = 80  # In characters.

SECTIONS = ("none", *_TABLE)
SECTION = {name: number for number, name in enumerate(SECTIONS)}


def _sections(names: str) -> frozenset[int]:
    return frozenset(SECTION[name] for name in names.split())


# These silence what stands in them, so they must not run on past their own paragraph.
ONE_PARAGRAPH = _sections("family_history allergies surgical_history")
# These are over when their list is.
ONE_LIST = ONE_PARAGRAPH | _sections("past_history medications")
# These go problem by problem, so a sub-heading in them names a condition.
BY_PROBLEM = _sections("assessment plan hospital_course")
BY_ORGAN = _sections("review_of_systems examination")
# These run to many paragraphs and labels, even when they start on their heading's line.
LENGTHY = (
    BY_PROBLEM | BY_ORGAN | _sections("present_illness results procedure_description instructions")
)


def heading_key(words: list[str]) -> tuple[str, ...]:
    kept = (word for word in words if word not in IGNORED)
    return tuple("diagnosis" if word in _DIAGNOSIS else word.rstrip("s") for word in kept)


HEADINGS = {
    heading_key(heading.split()): SECTION[name]
    for name, headings in _TABLE.items()
    for heading in headings.split(",")
}
FIRST_WORDS = frozenset(
    form
    for headings in _TABLE.values()
    for word, *_ in map(str.split, headings.split(","))
    for form in (word, word + "s", word.replace("diagnosis", "diagnoses"))
)


def section_named(title: str) -> int:
    """The section that a whole title names, or 0, which is "none"."""
    return (
        HEADINGS.get(heading_key(tokenize(title).words), 0) if len(title) <= _LONGEST_TITLE else 0
    )
