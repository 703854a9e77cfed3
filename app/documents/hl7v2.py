"""An HL7 v2 MDM or ORU message -> the note in its observations."""

from collections.abc import Iterator
from functools import partial

from notecoder.documents.allowance import Allowance
from notecoder.documents.attachments import (
    Part,
    ReadAttached,
    as_attached,
    from_base64,
    not_read,
    only_a_link,
    read_parts,
)
from notecoder.documents.dates import day_of_care
from notecoder.documents.document import Caveat, Document, DocumentError, NoText, several
from notecoder.documents.header import Header, header_of
from notecoder.documents.hl7_reports import reports_of
from notecoder.documents.hl7_results import result_lines, words_of
from notecoder.documents.hl7_segments import Segment, parse_segments
from notecoder.documents.links import Link, hl7_link
from notecoder.documents.media import format_shown
from notecoder.documents.patient import age_at, setting_of, sex_of

_SHORTEST_PIECE = 1000  # Of plain text that a sender cut to fit a field.
_STATUSES: list[tuple[str, int, str, Caveat]] = [
    ("TXA", 17, "DI DO IN IP PA", "draft_document"),
    ("TXA", 19, "CA", "entered_in_error"),
    ("TXA", 19, "OB", "superseded_document"),
    ("OBR", 25, "A I P R", "draft_document"),
    ("OBX", 11, "I P R S", "draft_document"),
]
_TIMES = (("PV1", 44), ("TXA", 4), ("OBR", 7), ("TXA", 6), ("EVN", 2), ("MSH", 7))
_ENDS = (("PV1", 45), ("TXA", 4), ("OBR", 7))
_MEDIA_TYPES = {
    **dict.fromkeys(["plain", "txt", "text"], "text/plain"),
    **dict.fromkeys(["xml", "cda", "x-hl7-cda-level-one"], "text/xml"),
    **dict.fromkeys(["html", "htm", "xhtml"], "text/html"),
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
    reports = reports_of(segments, kind)
    standing = [report for report in reports if not report.is_cancelled]
    orders = set(values("OBR", 25))
    if not standing or orders == {"X"} or segments[0].value(9, 2) == "T11":
        statuses.append("entered_in_error")
    elif any(report.is_cancelled or report.has_withdrawn for report in reports):
        statuses.append("omitted_text")
    parts = (part for report in standing or reports for part in _parts(report.segments(), read))
    note = read_parts(parts, "The message holds no note: no OBX segment has text.")
    times = [time for name, field in _TIMES for time in values(name, field)]
    age, sex = age_at("".join(values("PID", 7)), *times), sex_of("".join(values("PID", 8)))
    setting = setting_of(*values("PV1", 2))
    ended = [time for name, field in _ENDS for time in values(name, field)]
    # The message's own time comes last, since old notes are sent again.
    day = day_of_care(ended, values("PV1", 44), values("TXA", 6), is_stay=setting == "inpatient")
    day = day or day_of_care([], [], values("EVN", 2) + values("MSH", 7), is_stay=False)
    return note.about(age, sex, setting, day).noting(*statuses).under(_header(segments))


def _header(segments: list[Segment]) -> Header:
    first = {segment.name: segment for segment in reversed(segments)}

    def values(*places: tuple[str, int], component: int = 1) -> list[str]:
        return [first[name].value(field, component) for name, field in places if name in first]

    def link(place: tuple[str, int]) -> Link | None:
        return hl7_link("".join(values(place)), "".join(values(place, component=4)))

    types = ("TXA", 2), ("OBR", 4), ("OBR", 24)
    listed = first["PID"].components(3, 6) if "PID" in first else ()
    return header_of(
        values(*types, component=2) + values(*types),
        values(("TXA", 4), ("OBR", 7), ("TXA", 6)),
        values(("PV1", 44)),
        values(("PID", 7)),
        (("^".join(parts[3:5]), parts[0]) for parts in listed),
        link(("PID", 3)),
        link(("PV1", 19)),
    )


def _parts(report: list[Segment], read: ReadAttached) -> Iterator[Part]:
    if any(words_of(segment).strip() for segment in report):
        text = "\n".join(result_lines(report)).strip("\n")
        # Some senders put RTF or HTML in a text field.
        yield partial(as_attached, text, "", read) if format_shown(text) else lambda: Document(text)
    observations = [segment for segment in report if segment.name == "OBX"]
    for subtype, encoding, data in _enclosed([s for s in observations if s.value(2) == "ED"]):
        yield partial(_attached, subtype, encoding, data, read)
    yield from (_linked for segment in observations if segment.value(2) == "RP")


def _enclosed(observations: list[Segment]) -> Iterator[tuple[str, str, str]]:
    """Each attachment's subtype, encoding and data. A long one is cut across several OBX."""
    found: list[tuple[tuple[str, str], list[str]]] = []
    for segment in observations:
        for components in segment.components(5, 5):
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
    try:
        decoded = _from_hex(data) if encoding == "hex" else from_base64(data)
    except DocumentError:
        # What would not have been read need not be whole.
        if media_type == "application/pdf":
            raise NoText("Its PDF attachment is not valid base64 or hexadecimal.") from None
        if subtype and not media_type:
            raise not_read() from None
        raise
    return read(decoded, media_type)


def _from_hex(data: str) -> bytes:
    try:
        return bytes.fromhex(data)
    except ValueError:
        raise DocumentError("Its attachment is not valid hexadecimal.") from None


def _linked() -> Document:
    raise only_a_link()
