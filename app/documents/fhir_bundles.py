"""The notes of a FHIR Bundle -> the one note that they make."""

from dataclasses import replace

from notecoder.documents.document import Document, check_length, joined, several, still_standing
from notecoder.runtime.interruption import stopping_point


def check_one_note(notes: list[Document]) -> None:
    """Of the last, as each is read. A cancelled note may stand beside the one that replaced it."""
    *earlier, last = notes
    alike = (note for note in earlier if note.is_cancelled == last.is_cancelled)
    if next(alike, last).wording != last.wording:
        raise several("notes")


def as_one_note(notes: list[Document]) -> Document:
    """A report that is listed twice is cancelled if either listing says so."""
    is_repeated = all(note.wording == notes[0].wording for note in notes)
    return joined(notes if is_repeated else still_standing(notes))


def with_reports(notes: list[Document]) -> Document:
    """A document's own narrative, then each of its reports that the narrative does not quote."""
    whole, *reports = still_standing(notes)
    said = f" {' '.join(whole.wording)} "
    for report in reports:
        stopping_point()
        if (words := f" {' '.join(report.wording)} ") not in said:
            said += words
            # Under a heading, or it would run on in the last section, which may be the family's.
            text = f"{whole.text}\n\nResults:\n{report.text}"
            check_length(len(text))
            whole = replace(whole, text=text).noting("joined_parts", *report.caveats)
    return whole
