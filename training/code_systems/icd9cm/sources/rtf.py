"""The zipped RTF files that NCHS publishes, as indented lines."""

import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

from striprtf.striprtf import rtf_to_text

# A code, as every one of these files writes it.
CODE = r"[VE]?\d{2,3}(?:\.\d{1,2})?"

_PARAGRAPH_FORMAT = re.compile(r"\\pard\b[^{}]*?(?:\\fi(-?\d+))?\\li(\d+)")
_FONT_SWITCH = re.compile(r"\\hich\\af\d+\\dbch\\af\d+\\loch\\f\d+ ")
_INDENT_MARK = re.compile(r"@@(-?\d+)@@")


@dataclass(frozen=True)
class Line:
    twips: int  # The indent of the paragraph's first line.
    text: str


def read_lines(archive: Path) -> list[Line]:
    with zipfile.ZipFile(archive) as files:
        rtf = files.read(files.namelist()[0]).decode("cp1252")
    # striprtf drops formatting, so each indent is turned into text before it runs.
    marked = _PARAGRAPH_FORMAT.sub(_mark_indent, _FONT_SWITCH.sub("{}", rtf))
    lines, twips = [], 0
    for paragraph in rtf_to_text(marked).split("\n"):
        if indents := _INDENT_MARK.findall(paragraph):
            twips = int(indents[-1])
        if text := _INDENT_MARK.sub("", paragraph).strip():
            lines.append(Line(twips, text))
    return lines


def _mark_indent(paragraph_format: re.Match[str]) -> str:
    first_line, left = paragraph_format.groups("0")
    return f"\\pard @@{int(left) + int(first_line)}@@"
