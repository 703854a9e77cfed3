"""A section's name may start that section, stand under another, or be plain text."""

from notecoder.text.layout.labels import Label
from notecoder.text.layout.reach import Governor
from notecoder.text.layout.shapes import ShapedLine
from notecoder.text.layout.words import Words
from notecoder.text.sections import BY_ORGAN, BY_PROBLEM, ONE_PARAGRAPH, SECTION, heading_key

_ORGANS = frozenset({("general",), ("heent",)})
_EMBOLISM = ("pe",)  # Or the physical examination.
_CONDITIONS = frozenset(
    heading_key(name.split())
    for name in ("allergies", "allergy", "drug allergies", "substance use")
)
_CONCLUDING = frozenset({SECTION["assessment"], SECTION["plan"]})
_LISTS_PROBLEMS = BY_PROBLEM | {SECTION["discharge_diagnoses"]}


def starts_section(label: Label, shaped: ShapedLine, above: list[Governor], words: Words) -> bool:
    line = shaped.line
    if line.under_header:
        return False
    heading = next((governor for governor in reversed(above) if governor.section), None)
    section = heading.section if heading else 0
    listed = heading is not None and heading.source is not shaped and heading.nests(line)
    is_item = listed and bool(line.mark)
    key = heading_key(words.tokens.words[label.name.start : label.name.stop])
    if key in _ORGANS and section in BY_ORGAN:
        return False
    if key == _EMBOLISM and (is_item or line.hashes == 1 or section in _CONCLUDING):
        return False
    if key in _CONDITIONS and is_item and section in _LISTS_PROBLEMS:
        return False
    # In a list under "Family history", the item "- Diagnosis: stroke" is still a relative's.
    return not (listed and heading and section in ONE_PARAGRAPH and heading.ends_line)


def is_subheading(label: Label, shaped: ShapedLine, governor: Governor) -> bool:
    """Whether the governor stays open above a section that starts at this label."""
    line, hashes = shaped.line, governor.source.line.hashes
    if governor.source is shaped:
        return False
    has_content = label.words.stop < line.words.stop
    if line.hashes and not hashes:
        return has_content and governor.nests(line)
    if hashes and not governor.section and label.section in _CONCLUDING and not line.hashes:
        return not line.after_blank  # A problem's own "Plan:".
    return governor.nests(line) and governor.section not in ONE_PARAGRAPH
