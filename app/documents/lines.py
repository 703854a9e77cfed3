"""Lines of a document, laid out so that app/text finds the sections that its markup shows."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from notecoder.documents.forms import boxes_first
from notecoder.runtime.interruption import stopping_point
from notecoder.text.sections import ONE_PARAGRAPH, section_named

BULLET = "- "


@dataclass(frozen=True)
class Line:
    """A `heading` is one by its markup. A table's `row` has the `names` of its `columns`."""

    text: str
    kind: Literal["text", "paragraph_end", "heading", "row", "columns"] = "text"
    names: tuple[str, ...] = ()


BLANK = Line("")


def laid_out(lines: Iterable[Line]) -> str:
    """Family history and allergies end at a blank line in a typed note, and at the next heading
    in markup. So what stands under such a heading becomes one list, which app/text keeps whole.
    """
    written: list[str] = []
    listing = closes_paragraph = follows_row = False
    for line in lines:
        stopping_point()
        text = boxes_first(line.text)
        label, _, content = text.partition(":")
        section = section_named(label)
        if line.kind == "heading":
            listing = section in ONE_PARAGRAPH and not content
            written += ["", f"{text}:" if section and ":" not in text else text]
        elif "\t" in text and line.kind in ("row", "columns"):
            opens_table = follows_row and line.kind == "columns" and not listing
            written += ["", text] if opens_table else [text]
        elif listing and (line.kind == "row" or not section):
            written += [as_item(text)] if text else []
        else:
            listing = False
            written.append(text)
            if section:
                closes_paragraph = section in ONE_PARAGRAPH and bool(content.strip())
            if closes_paragraph and line.kind in ("paragraph_end", "row"):
                written.append("")
                closes_paragraph = False
        follows_row = line.kind == "row"
    pairs = zip(["", *written], written, strict=False)
    return "\n".join(text for above, text in pairs if text or above).rstrip("\n ")


def as_item(text: str) -> str:
    return text if text.startswith(BULLET) else BULLET + text
