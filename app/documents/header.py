"""What a document's envelope says of it, which places it among the others of a stay."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from notecoder.documents.dates import day_of_care

if TYPE_CHECKING:
    from notecoder.documents.links import Link

_LONGEST_VALUE = 200
MOST_IDENTIFIERS = 30

Identifier = tuple[str, str]  # Who issued it, and its value.


@dataclass(frozen=True)
class Header:
    titles: tuple[str, ...] = ()  # Names and codes of its type, the most telling first.
    written: datetime.date | None = None
    admitted: datetime.date | None = None
    born: datetime.date | None = None
    patient_ids: frozenset[Identifier] = frozenset()
    subject: "Link | None" = None
    encounter: "Link | None" = None

    def within(self, outer: "Header") -> "Header":
        return Header(
            self.titles + outer.titles,
            self.written or outer.written,
            self.admitted or outer.admitted,
            self.born or outer.born,
            self.patient_ids | outer.patient_ids,
            # The envelope's names are those that its sender knows.
            outer.subject or self.subject,
            outer.encounter or self.encounter,
        )


def _first_day(times: Iterable[str]) -> datetime.date | None:
    return day_of_care(times, [], [], is_stay=False)


def header_of(
    titles: Iterable[str],
    written: Iterable[str],
    admitted: Iterable[str],
    born: Iterable[str],
    patient_ids: Iterable[Identifier],
    subject: "Link | None" = None,
    encounter: "Link | None" = None,
) -> Header:
    """Of the times, as HL7's standards write them, the first that names a day counts."""
    identifiers = [(issuer, value) for issuer, value in patient_ids if value]
    return Header(
        tuple(title[:_LONGEST_VALUE] for title in titles if title),
        _first_day(written),
        _first_day(admitted),
        _first_day(born),
        frozenset(identifiers[:MOST_IDENTIFIERS]),
        subject,
        encounter,
    )
