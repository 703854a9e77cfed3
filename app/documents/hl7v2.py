"""An HL7 v2 MDM or ORU message -> the note in its observations."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from notecoder.documents.allowance import Allowance
from notecoder.documents.attachments import (
    Part,
    ReadAttached,
    as_attached,
    from_base64,
    only_a_link,
    read_parts,
)
from notecoder.documents.document import Caveat, Document, DocumentError, on_one_line, several
from notecoder.documents.hl7_segments import Segment, parse_segments
from notecoder.documents.media import format_shown
from notecoder.documents.patient import age_at, sex_of
from notecoder.text.sections import section_named

_PROSE, _CODED, _NUMBERS = ("TX", "FT", ""), ("CE", "CWE", "CNE"), ("NM", "SN")
_WORDS = (*_PROSE, *_CODED, "ST")
_LONGEST_RESULT = 8  # In words.
_SHORTEST_PIECE = 1000  # Of plain text that a sender cut to fit a field.
_WITHDRAWN = ("D", "W")
_STATUSES: list[tuple[str, int, str, Caveat]] = [
    ("TXA", 17, "DI DO IN IP PA", "draft_document"),
    ("TXA", 19, "CA", "entered_in_error"),
    ("TXA", 19, "OB", "superseded_document"),
    ("OBR", 25, "A I P R", "draft_document"),
    ("OBR", 25, "X", "entered_in_error"),
    ("OBX", 11, "I P R S", "draft_document"),
]
_TIMES = (("PV1", 44), ("TXA", 4), ("OBR", 7), ("TXA", 6), ("EVN", 2), ("MSH", 7))
_MEDIA_TYPES = {
    **dict.fromkeys(["plain", "txt", "text"], "text/plain"),
    **dict.fromkeys(["xml", "cda", "x-hl7-cda-level-one"], "text/xml"),
    "html": "text/html",
    "rtf": "text/rtf",
    "pdf": "application/pdf",
}


def read_hl7(text: str, read: ReadAttached, allowance: Allowance) -> Document:
    segments = parse_segments(text, allowance)

    def values(name: str, field: int) -> list[str]:
        return [segment.value(field) for segment in segments if segment.name == name]

    kind = segments[0].value(9).upper()
    if kind not in ("MDM", "ORU"):
        no_note = "" if values("OBX", 2) else ", and it holds no note: it has no OBX segment"
        raise DocumentError(f"The message's type (MSH-9) is not MDM or ORU{no_note}.")
    for name, things in (("PID", "patients"), ("TXA", "notes")):
        if len(values(name, 1)) > 1:
            raise several(things)
    if values("DSC", 1):
        raise DocumentError("The message is continued in another (DSC). Send it whole.")

    statuses = [
        caveat
        for name, field, codes, caveat in _STATUSES
        if not set(codes.split()).isdisjoint(values(name, field))
    ]
    withdrawn = [status in _WITHDRAWN for status in values("OBX", 11)]
    if all(withdrawn) or segments[0].value(9, 2) == "T11":
        statuses.append("entered_in_error")
    elif any(withdrawn):
        statuses.append("omitted_text")
        segments = [s for s in segments if s.name != "OBX" or s.value(11) not in _WITHDRAWN]
    parts = (part for report in _reports(segments, kind) for part in _parts(report, read))
    note = read_parts(parts, "The message holds no note: no OBX segment has text.")
    times = [time for name, field in _TIMES for time in values(name, field)]
    age = age_at("".join(values("PID", 7)), *times)
    return note.about(age, sex_of("".join(values("PID", 8)))).noting(*statuses)


def _reports(segments: list[Segment], kind: str) -> list[list[Segment]]:
    """Each order's observations and comments. An MDM's other comments are not of its note."""
    reports: list[list[Segment]] = [[]]
    takes_comments = False
    for segment in segments:
        if segment.name == "OBR":
            reports.append([])
        if segment.name == "OBX" or (segment.name == "NTE" and takes_comments):
            reports[-1].append(segment)
        if segment.name != "NTE":
            follows_text = segment.name == "OBX" and segment.value(2) in _WORDS
            takes_comments = follows_text or (kind == "ORU" and segment.name in ("OBR", "OBX"))
    return reports


def _parts(report: list[Segment], read: ReadAttached) -> Iterator[Part]:
    if any(_words(segment).strip() for segment in report):
        text = "\n".join(_lines(report)).strip("\n")
        # Some senders put RTF or HTML in a text field.
        yield partial(as_attached, text, "", read) if format_shown(text) else lambda: Document(text)
    observations = [segment for segment in report if segment.name == "OBX"]
    for subtype, encoding, data in _enclosed([s for s in observations if s.value(2) == "ED"]):
        yield partial(_attached, subtype, encoding, data, read)
    yield from (_linked for segment in observations if segment.value(2) == "RP")


def _words(segment: Segment) -> str:
    if segment.name == "NTE":
        return segment.text(3)
    if segment.value(2) in _CODED:
        return "; ".join("".join(code[1:2]) or code[0] for code in segment.components(5))
    return segment.text(5) if segment.value(2) in _WORDS else ""


def _lines(report: list[Segment]) -> Iterator[str]:
    read = [s for s in report if s.name == "NTE" or s.value(2) in (*_WORDS, *_NUMBERS)]
    # One name on every line is the report's, such as "CT for stroke", and is no finding.
    named_apart = len({_label(segment) for segment in read} - {""}) > 1
    for label, group in groupby(read, _label):
        run = list(group)
        lines = [_result(segment) for segment in run]
        is_short = (
            len(run) == 1 and 0 < len(lines[0].split(maxsplit=_LONGEST_RESULT)) <= _LONGEST_RESULT
        )
        if label and is_short and (named_apart or run[0].value(2) not in _PROSE):
            yield f"- {label}: {lines[0]}"
            continue
        if named_apart and section_named(label):
            yield from ("", f"{label}:")
        yield from lines


def _label(segment: Segment) -> str:
    label = (segment.value(3, 2) or segment.value(3)) if segment.name == "OBX" else ""
    return on_one_line(label)


def _result(segment: Segment) -> str:
    if segment.name == "NTE":
        return _words(segment)
    is_number = segment.value(2) in _NUMBERS
    value = "".join(next(segment.components(5))) if is_number else _words(segment)
    # The units, or the rest of a line whose "|" was not escaped.
    return f"{value} {segment.value(6)}".rstrip()


def _enclosed(observations: list[Segment]) -> Iterator[tuple[str, str, str]]:
    """Each attachment's subtype, encoding and data. A long one is cut across several OBX."""
    found: list[tuple[tuple[str, str], list[str]]] = []
    for segment in observations:
        for components in segment.components(5):
            # Some senders leave out the first component, or all but the data.
            _, subtype, encoding, data = ["", "", "base64", *components][-4:]
            kind = subtype.lower().rpartition("/")[2], encoding.lower() if components[1:] else ""
            if found and found[-1][0] == kind and _continues(found[-1][1], data, kind[0]):
                found[-1][1].append(data)
            else:
                found.append((kind, [data]))
    return ((*kind, "".join(pieces)) for kind, pieces in found)


def _continues(pieces: list[str], data: str, subtype: str) -> bool:
    is_plain = _MEDIA_TYPES.get(subtype, "text/plain") == "text/plain"
    if pieces[-1].endswith("=") or data[:8] == pieces[0][:8]:
        return False
    return not is_plain or len(pieces[-1]) >= _SHORTEST_PIECE or len(pieces[-1]) % 4 > 0


def _attached(subtype: str, encoding: str, data: str, read: ReadAttached) -> Document:
    media_type = _MEDIA_TYPES.get(subtype, "")
    if encoding == "a":
        return as_attached(data, media_type, read)
    if encoding != "hex":
        return read(from_base64(data), media_type)
    try:
        decoded = bytes.fromhex(data)
    except ValueError:
        raise DocumentError("Its attachment is not valid hexadecimal.") from None
    return read(decoded, media_type)


def _linked() -> Document:
    raise only_a_link()
