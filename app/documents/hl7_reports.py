"""An HL7 v2 message's segments -> its reports, less the results that are not to be read."""

from dataclasses import dataclass, field

from notecoder.documents.hl7_results import has_words
from notecoder.documents.hl7_segments import Segment

# OBX-11. Deleted, posted in error, and could not be obtained.
_WITHDRAWN = ("D", "W", "X")
# Not asked, and a detail of the order.
_NO_RESULT = ("N", "O")
_CANCELLED_ORDER = ("CA", "CR", "OC")


@dataclass
class Report:
    """An order's observations, each followed by its comments."""

    results: list[list[Segment]] = field(default_factory=list)
    order_is_cancelled: bool = False

    @property
    def is_cancelled(self) -> bool:
        statuses = {_status(result) for result in self.results if result[0].name == "OBX"}
        all_withdrawn = statuses.issubset(_WITHDRAWN + _NO_RESULT) and self.has_withdrawn
        return self.order_is_cancelled or all_withdrawn

    @property
    def has_withdrawn(self) -> bool:
        return any(_status(result) in _WITHDRAWN for result in self.results)

    def segments(self) -> list[Segment]:
        """All of them where none stands, so that a cancelled report can still be shown."""
        kept = [result for result in self.results if _status(result) not in _WITHDRAWN + _NO_RESULT]
        any_stands = any(result[0].name == "OBX" for result in kept)
        return [segment for result in (kept if any_stands else self.results) for segment in result]


def reports_of(segments: list[Segment], kind: str) -> list[Report]:
    """An MDM's note is not its order's report, so it takes neither its comments nor its status."""
    reports = [Report()]
    takes_comments = cancels_next = False
    for segment in segments:
        results = reports[-1].results
        if segment.name == "ORC":
            cancels_next = segment.value(1) in _CANCELLED_ORDER or segment.value(5) == "CA"
        elif segment.name == "OBR":
            status = segment.value(25).upper()
            # The result's own status wins: an order may be closed by cancelling it.
            is_cancelled = status == "X" or (cancels_next and not status)
            reports.append(Report(order_is_cancelled=is_cancelled and kind == "ORU"))
            cancels_next = False
        elif segment.name == "OBX" or (segment.name == "NTE" and takes_comments and not results):
            results.append([segment])
        elif segment.name == "NTE" and takes_comments:
            results[-1].append(segment)
        if segment.name != "NTE":
            follows_text = segment.name == "OBX" and has_words(segment)
            takes_comments = follows_text or (kind == "ORU" and segment.name in ("OBR", "OBX"))
    return [report for report in reports if report.results]


def _status(result: list[Segment]) -> str:
    return result[0].value(11).upper() if result[0].name == "OBX" else ""
