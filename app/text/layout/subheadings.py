"""A section's name may start that section, stand under another, or be plain text."""

from notecoder.text.layout.labels import Label
from notecoder.text.layout.reach import Governor
from notecoder.text.layout.shapes import ShapedLine
from notecoder.text.layout.words import Words
from notecoder.text.sections import BY_ORGAN, BY_PROBLEM, ONE_PARAGRAPH, SECTION, heading_key

_ORGANS = frozenset({("general",), ("heent",)})
_CONDITIONS = frozenset(
    heading_key(name.split())
    for name in ("pe", "allergies", "allergy", "drug allergies", "substance use")
)
_LISTS_PROBLEMS = BY_PROBLEM | {SECTION["discharge_diagnoses"], SECTION["past_history"]}


def starts_section(label: Label, shaped: ShapedLine, above: list[Governor], words: Words) -> bool:
    line = shaped.line
    if line.under_header:
        return False
    heading = next((governor for governor in reversed(above) if governor.section), None)
    if heading is None:
        return True
    key = heading_key(words.tokens.words[label.words.start : label.words.stop])
    listed = heading.source is not shaped and heading.nests(line)
    if key in _ORGANS and heading.section in BY_ORGAN:
        return False
    if key in _CONDITIONS and heading.section in _LISTS_PROBLEMS and listed and line.mark:
        return False
    # In a list under "Family history", the item "- Diagnosis: stroke" is still a relative's.
    return not (heading.section in ONE_PARAGRAPH and heading.ends_line and listed)


def is_subheading(label: Label, shaped: ShapedLine, governor: Governor) -> bool:
    """Whether the governor stays open above a section that starts at this label."""
    if governor.source is shaped:
        return False
    has_content = label.words.stop < shaped.line.words.stop
    if shaped.line.hashes and not governor.source.line.hashes:
        return has_content and governor.nests(shaped.line)
    return governor.nests(shaped.line) and governor.section not in ONE_PARAGRAPH
