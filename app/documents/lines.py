"""Lines of a document, laid out so that app/text finds the sections that its markup shows."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from notecoder.runtime.interruption import stopping_point
from notecoder.text.sections import ONE_PARAGRAPH, section_named

BULLET = "- "


@dataclass(frozen=True)
class Line:
    """A `heading` is one by its markup. A `row` of a table is written with a bullet."""

    text: str
    kind: Literal["text", "paragraph_end", "heading", "row", "columns"] = "text"


BLANK = Line("")


def laid_out(lines: Iterable[Line]) -> str:
    """Family history and allergies end at a blank line in a typed note, and at the next heading
    in markup. So what stands under such a heading becomes one list, which app/text keeps whole.
    """
    written: list[str] = []
    listing = closes_paragraph = False
    for line in lines:
        stopping_point()
        label, _, content = line.text.partition(":")
        section = section_named(label)
        if line.kind == "heading":
            listing = section in ONE_PARAGRAPH and not content
            written += ["", f"{line.text}:" if section and ":" not in line.text else line.text]
            continue
        if line.kind in ("row", "columns"):
            # A layout table may have a section in each row.
            opens_section = section and line.kind == "row" and not listing
            written.append(line.text if opens_section else BULLET + line.text)
        elif listing and not section:
            written += [as_item(line.text)] if line.text else []
        else:
            listing = False
            written.append(line.text)
        if section and not listing:
            closes_paragraph = section in ONE_PARAGRAPH and bool(content.strip())
        if closes_paragraph and line.kind == "paragraph_end":
            written.append("")
            closes_paragraph = False
    pairs = zip(["", *written], written, strict=False)
    return "\n".join(text for above, text in pairs if text or above).rstrip()


def as_item(text: str) -> str:
    return text if text.startswith(BULLET) else BULLET + text
