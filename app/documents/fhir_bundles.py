"""The notes of a FHIR Bundle -> the one note that they make."""

from dataclasses import replace
from operator import attrgetter

from notecoder.documents.document import Document, check_length, joined, several, still_standing
from notecoder.runtime.interruption import stopping_point

# The share of a PDF's or a DOCX's words that another rendition has when it is the same note, and
# when it only says that the note is attached.
_SAME_NOTE, _STUB = 0.8, 0.2


def best_rendition(renditions: list[Document]) -> Document:
    """They come with the best format first."""
    best, *others = renditions
    is_stub = (o for o in others if o.is_laid_out and len(best.wording) < _STUB * len(o.wording))
    if fuller := next(is_stub, None):
        best, others = fuller, [each for each in renditions if each is not fuller]
    says_more = any(_says_more(other, best) for other in others)
    return best.noting("unread_attachment" if says_more else None)


def _says_more(other: Document, best: Document) -> bool:
    words = set(other.wording)
    shared = len(words.intersection(best.wording))
    return shared < len(words) * (_SAME_NOTE if other.is_laid_out else 1)


def check_one_note(notes: list[Document]) -> None:
    """Of the last, as each is read. A cancelled note may stand beside the one that replaced it."""
    *earlier, last = notes
    kind = attrgetter("is_cancelled", "is_laid_out")
    alike = (note for note in earlier if kind(note) == kind(last))
    if next(alike, last).wording != last.wording:
        raise several("notes")


def as_one_note(notes: list[Document]) -> Document:
    """A report that is listed twice is cancelled if either listing says so."""
    typed = [note for note in notes if not (note.is_laid_out or note.is_cancelled)]
    if typed and (files := [n for n in notes if n.is_laid_out and not n.is_cancelled]):
        # A report's printed copy never has quite the words of its text.
        best = best_rendition([joined(typed), joined(files)])
        notes = [best, *(note for note in notes if note.is_cancelled)]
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
