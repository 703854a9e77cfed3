"""Gathers the notes of each encounter, wherever they stand in the input, into one stay."""

import hashlib
import pickle
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from operator import attrgetter
from typing import Any, TypeVar, get_args

from notecoder.bulk.note import InStay, Note
from notecoder.bulk.options import Options
from notecoder.claims.stay.stay import MOST_DOCUMENTS, DocumentType, Stay, StayDocument, check_size
from notecoder.coding.claim import HOME
from notecoder.documents.document import LARGEST_DOCUMENT, Document
from notecoder.errors import UserError
from notecoder.tables.rows import fold

T = TypeVar("T")

_LARGEST_STAY = 3 * LARGEST_DOCUMENT  # In bytes, before the text is read out of its resources.
_TYPES = {fold(name): name for name in get_args(DocumentType)}
_TABLES = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE stays (number INTEGER PRIMARY KEY, encounter TEXT UNIQUE);
    CREATE TABLE notes (stay INTEGER, note BLOB);
    CREATE INDEX notes_of_a_stay ON notes (stay);
"""


def stays_of(notes: Iterable[Note]) -> Iterator[Note]:
    """In the order of each one's first note. A note with no encounter stays as it is."""
    try:
        # With no name, it is a private file that no other process can open, and that goes with us.
        with closing(sqlite3.connect("")) as held:
            held.executescript(_TABLES)
            total = max((_hold(held, note) for note in notes), default=0)
            for number in range(1, total + 1):
                found = held.execute(
                    "SELECT note FROM notes WHERE stay = ? ORDER BY rowid", [number]
                )
                stay = _stay(pickle.loads(note) for (note,) in found)
                yield replace(stay, share_read=number / total)
    except sqlite3.Error as error:
        raise UserError(
            f"Cannot hold the notes while they are grouped: {error}."
            " Set TMPDIR to a folder with room for them."
        ) from None


def as_stay(note: Note, options: Options) -> Stay:
    """Of a stay's note, once it is loaded. A bad row fails it, as its claim would be incomplete."""
    is_readable = any(part.content for part in note.parts)
    documents = []
    for part in note.parts:
        if part.error and not (part.is_unreadable and is_readable):
            raise UserError(f"{part.place}: {part.error}")
        unread = Document("").noting("unread_attachment")
        content = part.content if isinstance(part.content, Document) else unread
        kind = _TYPES.get(fold(part.in_stay.type)) if part.in_stay else None
        documents.append(StayDocument(content, kind, part.date))
    facts = note.in_stay or InStay(note.id)
    return Stay(
        documents,
        note.setting or options.setting,
        admitted=facts.admitted,
        discharged=facts.discharged or options.date,
        discharge_status=facts.discharge_status or HOME,
    )


def _hold(held: sqlite3.Connection, note: Note) -> int:
    """Gives the number of its stay."""
    encounter = note.in_stay and note.in_stay.encounter
    known = held.execute("SELECT number FROM stays WHERE encounter = ?", [encounter]).fetchone()
    add = "INSERT INTO stays (encounter) VALUES (?)"
    number = known[0] if known else held.execute(add, [encounter]).lastrowid
    held.execute("INSERT INTO notes VALUES (?, ?)", [number, pickle.dumps(note)])
    return int(number or 0)


def _stay(notes: Iterator[Note]) -> Note:
    if not (first := next(notes)).in_stay:
        return first
    stay = Note(first.in_stay.encounter, first.code_system)
    parts, size, digest = [first], first.size, hashlib.sha256(_fingerprint(first))
    for note in notes:
        size += note.size
        digest.update(_fingerprint(note))
        if len(parts) <= MOST_DOCUMENTS and size <= _LARGEST_STAY:
            parts.append(note)
    stay = replace(stay, digest=digest.digest())
    try:
        if size > _LARGEST_STAY:
            raise UserError("The stay's documents are over 30 MB.")
        check_size(len(parts), sum(p.size for p in parts if isinstance(p.content, Document)))
        return replace(_described(stay, parts), parts=tuple(parts), size=size)
    except UserError as error:
        return stay.failed(error)


def _fingerprint(note: Note) -> bytes:
    facts = note.in_stay and vars(note.in_stay)
    return note.digest + f"{note.id} {note.code_system} {note.date} {facts}".encode()


def _described(stay: Note, parts: list[Note]) -> Note:
    """Any of its rows may give what holds for a whole stay, and none may contradict another."""

    def one(column: str, value_of: Callable[[Note], T | None]) -> T | None:
        given = {value: part for part in parts if (value := value_of(part)) is not None}
        if len(given) > 1:
            places = " and ".join(str(part.place) for part in list(given.values())[:2])
            raise UserError(f"The stay's rows differ in '{column}': {places}.")
        return next(iter(given), None)

    facts: dict[str, Any] = {
        name: one(name, attrgetter(f"in_stay.{name}")) for name in InStay.OF_THE_STAY
    }
    in_stay = replace(InStay(stay.id), **facts)
    if in_stay.admitted and in_stay.discharged and in_stay.discharged < in_stay.admitted:
        raise UserError("'discharged' is before 'admitted'.")
    return replace(
        stay,
        code_system=in_stay.code_system or stay.code_system,
        setting=one("setting", lambda part: part.setting),
        top_k=one("top_k", lambda part: part.top_k),
        in_stay=in_stay,
    )
