"""Holds an output, and the input that it is resumed with, against its OUT.resume."""

import hashlib
import os
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from notecoder.bulk.note import Note
from notecoder.bulk.resume_file import (
    Fingerprint,
    Format1,
    not_a_resume_file,
    read_fingerprints,
    read_header,
)

_INPUT_CHANGED = "notes that it already holds have changed in the input"


class Mismatch(Exception):
    """Why an output cannot be resumed."""


class Check:
    """As it stands, for an output with no OUT.resume: there is nothing to compare."""

    def __init__(self) -> None:
        self.notes = self.recorded_notes = 0
        self.next_fingerprint: Fingerprint | None = None  # Of the first note that is not whole.

    def note(self, note: Note, fingerprint: Fingerprint) -> None:
        """Called with each note that is whole in the output."""
        self.notes += 1

    def read_ahead(self, rest: Iterator[Note]) -> bool:
        """Says whether it had to take notes from `rest`, which the output does not hold."""
        return False

    def may_end_midway(self) -> bool:
        """Whether part of a further note can be a run's own."""
        return self.notes > 0

    def remarks(self) -> Iterator[str]:
        if (unrecorded := self.notes - self.recorded_notes) > 0:
            yield f"Notes with no record in a .resume file, checked by id alone: {unrecorded:,}."


class _Format2Check(Check):
    def __init__(self, recorded: Iterator[Fingerprint]) -> None:
        super().__init__()
        self._recorded = recorded
        self.next_fingerprint = next(recorded, None)

    def note(self, note: Note, fingerprint: Fingerprint) -> None:
        super().note(note, fingerprint)
        if not (recorded := self.next_fingerprint):
            raise Mismatch(f"its .resume file has no record of its note {self.notes:,}")
        if recorded.input != fingerprint.input:
            raise Mismatch(f"{_INPUT_CHANGED}, first its note {self.notes:,}")
        if recorded.rows != fingerprint.rows:
            raise Mismatch(f"its note {self.notes:,} has been edited, or is from another run")
        self.recorded_notes += 1
        self.next_fingerprint = next(self._recorded, None)

    def may_end_midway(self) -> bool:
        return self.next_fingerprint is not None


class _Format1Check(Check):
    def __init__(self, stored: Format1) -> None:
        super().__init__()
        self._stored, self.recorded_notes = stored, stored.notes
        self._input = hashlib.sha256()
        self._options_ignored = 0

    def note(self, note: Note, fingerprint: Fingerprint) -> None:
        super().note(note, fingerprint)
        self._options_ignored += bool(note.place) and note.digest != note.format_1_digest
        self._add(note)
        if self.notes == self._stored.notes and self._differs():
            raise Mismatch(_INPUT_CHANGED)

    def read_ahead(self, rest: Iterator[Note]) -> bool:
        """The one digest covers the notes that were cut from the output too."""
        if (cut := self._stored.notes - self.notes) <= 0:
            return False
        for note in islice(rest, cut):
            self._add(note)
        if self._differs():
            raise Mismatch("notes that it holds, or once held, have changed in the input")
        return True

    def may_end_midway(self) -> bool:
        return True

    def remarks(self) -> Iterator[str]:
        yield from super().remarks()
        if self._options_ignored:
            yield (
                "Notes that an earlier release coded without their 'patient' or 'top_k':"
                f" {self._options_ignored:,}. To code them with it, name a new --out."
            )

    def _add(self, note: Note) -> None:
        self._input.update(note.id.encode() + b"\0" + note.format_1_digest)

    def _differs(self) -> bool:
        return self._input.hexdigest() != self._stored.digest


@contextmanager
def checked_against(
    path: Path, made_with: dict[str, str], *, output_is_new: bool, output_is_empty: bool
) -> Iterator[Check]:
    """Ends well only if nothing is at `path` but what a run wrote, so it may be replaced."""
    if path.is_symlink() or (os.path.lexists(path) and not path.is_file()):
        raise not_a_resume_file(path)
    # A run of format 1 that was killed at its start left an empty file.
    if not path.exists() or not (output_is_new or path.stat().st_size):
        yield Check()
        return
    with path.open("rb") as file:
        header, recorded = read_header(file, path), read_fingerprints(file, path)
        if output_is_empty:  # It is left over from an output that was deleted.
            yield Check()
        # What an earlier release did not record cannot differ.
        elif changed := [k for k, v in made_with.items() if header.made_with.get(k, v) != v]:
            raise Mismatch(f"it was made with another {' and another '.join(changed)}")
        else:
            yield _Format1Check(header) if isinstance(header, Format1) else _Format2Check(recorded)
        deque(recorded, maxlen=0)
