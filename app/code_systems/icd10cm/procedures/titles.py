"""What a procedure's title says of its body part."""

import re

_PART = re.compile(
    r"(?:(?:Insertion|Removal|Revision|Change|Extirpation|Fragmentation|Control)"
    r" (?:.*? )??(?:into|from|in)|\w+(?: of| at)?) (.*?)(?:,| with | to | from | using |$)"
)
_SIDE = re.compile(r"\b(Right|Left|Bilateral) ")


def body_part(title: str) -> str:
    """Of a medical and surgical code, in small letters and with no side."""
    found = _PART.match(title)
    return without_side(found[1]).lower() if found else ""


def side_in(title: str) -> str:
    """The first that it names, since a later one is a graft's or a bypass's end."""
    found = _SIDE.search(title.partition(" from ")[0] if title.startswith("Bypass") else title)
    return found[1].lower() if found else ""


def without_side(title: str) -> str:
    return _SIDE.sub("", title)
