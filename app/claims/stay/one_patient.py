"""Refuses documents that are plainly of different patients."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from notecoder.claims.stay.printed import day_born, record_numbers
from notecoder.documents.document import Document, DocumentError
from notecoder.runtime.interruption import stopping_point

_Mark = tuple[str, str]  # What a value is, in words, and who issued it.


def check_one_patient(documents: Sequence[Document]) -> None:
    """The error names the documents by their index, and none of the values."""
    seen: defaultdict[_Mark, dict[frozenset[Hashable], int]] = defaultdict(dict)
    for index, document in enumerate(documents):
        stopping_point()
        for mark, values in _marks(document).items():
            for others, other in seen[mark].items():
                if values.isdisjoint(others):
                    raise DocumentError(
                        f"Documents {other} and {index} are of different patients: their"
                        f" {mark[0]} differ. Send one patient's stay."
                    )
            seen[mark].setdefault(frozenset(values), index)


def _marks(document: Document) -> dict[_Mark, set[Hashable]]:
    marks: defaultdict[_Mark, set[Hashable]] = defaultdict(set)
    for issuer, value in document.header.patient_ids:
        marks["patient identifiers", issuer].add(value.lstrip("0"))
    for number in record_numbers(document.text):
        marks["record numbers", ""].add(number)
    for born in filter(None, (document.header.born, day_born(document.text))):
        marks["birth dates", ""].add((born.year % 100, *sorted((born.month, born.day))))
    return marks
