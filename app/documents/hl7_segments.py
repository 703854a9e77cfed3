"""An HL7 v2 message, as interfaces really send it -> its segments and their fields."""

import re
from collections.abc import Iterator

import hl7

from notecoder.documents.allowance import Allowance
from notecoder.documents.document import DocumentError, several
from notecoder.documents.plain import text_of
from notecoder.runtime.interruption import stopping_point
from notecoder.text.escapes import without_escapes

_HEADER = re.compile(r"MSH([^\w\s])([^\w\s]{4,5}?)\1")
_BATCH_HEADERS = re.compile(r"(?:(?:FHS|BHS)[^\r\n]*+\s++)*+")
# The start of an MLLP frame is whitespace too.
_RAW_HEADER = re.compile(rb"\s*+(?:(?:FHS|BHS)[^\r\n]*+\s++)*+MSH([^\w\s])([^\r\n]*+)")
_LINE_END = re.compile(r"\r\n|[\r\n]")


def declared_charset(data: bytes) -> str | None:
    """MSH-18. Many senders leave it at ASCII whatever they send, so that says nothing."""
    if not (header := _RAW_HEADER.match(data[:10_000])):
        return None
    name = b"".join(header[2].split(header[1])[16:17]).partition(b"~")[0].strip().upper()
    if name.startswith(b"8859/"):
        return f"ISO-{name.decode('latin_1').replace('/', '-')}"
    return "UTF-8" if name.endswith(b"UTF-8") else None


class Segment:
    def __init__(self, fields: hl7.Segment, marks: "_Marks") -> None:
        self._fields = fields
        self._marks = marks
        self.name = str(fields[0])

    def value(self, field: int, component: int = 1) -> str:
        components = self._raw(field).partition(self._marks.repetition)[0]
        found = components.split(self._marks.component)[component - 1 : component]
        return self._marks.unescaped("".join(found)).strip()

    def components(self, field: int, most: int) -> Iterator[list[str]]:
        """Those of each repetition. The last of `most` holds all the rest."""
        for repetition in self._raw(field).split(self._marks.repetition):
            parts = repetition.split(self._marks.component, most - 1)
            yield list(map(self._marks.unescaped, parts))

    def text(self, field: int) -> str:
        """Whole, since senders forget to escape "&" and "^". Each repetition is a line."""
        lines = self._marks.new_repetition.split(self._raw(field))
        return "\n".join("" if line == '""' else self._marks.unescaped(line) for line in lines)

    def _raw(self, field: int) -> str:
        return str(self._fields[field]) if field < len(self._fields) else ""


class _Marks:
    def __init__(self, field: str, others: str) -> None:
        self.component, self.repetition = others[0], others[1]
        self._meanings = dict(zip("FSRET", field + others, strict=False))
        escape, repetition = re.escape(others[2]), re.escape(self.repetition)
        formatting = r"\.(?:br|sp|ce|fi|nf|in|ti|sk)[ +\-\d]{0,6}"
        # Some senders escape each byte of a character apart.
        self._next_hex = f"{others[2] * 2}X"
        data = "(?:[0-9A-Fa-f]{2})++"
        run = f"X{data}(?:{re.escape(self._next_hex)}{data}(?={escape}))*+"
        known = rf"[FSRETHN]|{run}|[CM][0-9A-Fa-f]{{4,6}}|{formatting}"
        self._sequence = re.compile(f"{escape}({known}){escape}")
        # In "about ~5 cm" it is only a tilde.
        self.new_repetition = re.compile(rf"(?<![ (]){repetition}|{repetition}(?!\d)")

    def unescaped(self, text: str) -> str:
        """The library's own logs the field, and drops all that follows a stray backslash."""
        stopping_point()
        plain = self._sequence.sub(lambda found: self._meaning(found[1]), text)
        return _LINE_END.sub("\n", without_escapes(plain))

    def _meaning(self, sequence: str) -> str:
        if sequence.startswith("X"):
            return text_of(bytes.fromhex(sequence[1:].replace(self._next_hex, "")))
        if sequence.startswith("."):
            return "\n" if sequence[1:3] in ("br", "sp", "ce") else " "
        return self._meanings.get(sequence, "")


def parse_segments(text: str, allowance: Allowance) -> list[Segment]:
    text = without_escapes(text).strip()
    text = text[len(_BATCH_HEADERS.match(text)[0]) :]  # type: ignore[index]
    header = _HEADER.match(text)
    if not header or len(set(marks := header[1] + header[2])) < len(marks):
        raise DocumentError("It is not HL7 v2, which opens with MSH and its five separators.")
    allowance.spend_separators(sum(map(text.count, marks + "\r\n")))
    field, others = header.groups()
    opens_segment = re.compile(rf"[\s\ufeff]*+([A-Z][A-Z0-9]{{2}}){re.escape(field)}")
    segments: list[list[str]] = []
    for line in filter(str.strip, _LINE_END.split(text)):
        stopping_point()
        opening = opens_segment.match(line)
        if not opening and f"OBX{field}" in line:
            raise DocumentError("An OBX segment has other characters before it on its line.")
        if not opening:  # A line break that the sender did not escape.
            segments[-1] += [f"{others[2]}.br{others[2]}", line]
        elif opening[1] == "ADD":
            segments[-1].append(line[opening.end() :])
        elif opening[1] == "MSH" and segments:
            raise several("messages")
        else:
            segments.append([line[opening.start(1) :]])
    message = hl7.parse("\r".join(map("".join, segments)))
    separators = _Marks(field, others)
    return [Segment(fields, separators) for fields in message]
