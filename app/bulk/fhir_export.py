"""The notes in a file of a FHIR bulk export: NDJSON, which may be gzipped."""

import codecs
import gzip
import hashlib
import json
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from io import TextIOWrapper
from itertools import count, islice
from pathlib import Path

from typer import format_filename

from notecoder.bulk.note import FhirResource, InStay, Note
from notecoder.documents.document import LARGEST_DOCUMENT
from notecoder.documents.fhir_resources import Resource, text_at
from notecoder.errors import UserError
from notecoder.tables.reading import TableError
from notecoder.tables.rows import fold

_NAME = re.compile(r"\.(?:ndjson|jsonl)(?:\.gz)?$", re.IGNORECASE)
_FIRST_LINES = 5
_GZIP = b"\x1f\x8b"
_TYPE = re.compile(r"[A-Z][A-Za-z]{1,40}")
_ID = re.compile(r"[\w.-]{1,200}", re.ASCII)
_REPORT_TEXTS = ("presentedForm", "conclusion", "text")


def is_gzipped_export(path: Path) -> bool:
    return path.suffix.lower() == ".gz" and bool(_NAME.search(path.name))


def is_export(path: Path, text_column: str) -> bool:
    """Resources that were given a column of plain text are a table."""
    if not (_NAME.search(path.name) and path.is_file()):
        return False
    with suppress(TableError):
        for _, line, _ in islice(_lines(path), _FIRST_LINES):
            if record := _object(line):
                cells = (cell for name, cell in record.items() if fold(name) == fold(text_column))
                is_table = isinstance(next(cells, None), str | list)
                return is_gzipped_export(path) or ("resourceType" in record and not is_table)
            if len(line) > LARGEST_DOCUMENT and '"resourceType"' in line:
                return True
    return is_gzipped_export(path)


def export_notes(
    path: Path, code_system: str, skipped: Counter[str]
) -> Iterator[tuple[Note, float]]:
    """Each with the share of the file that has been read. `skipped` counts the other resources."""
    name = format_filename(path)
    for number, line, share in _lines(path):
        note = Note(f"{name}:{number}", code_system, place=f"{name}, line {number}")
        resource = _object(line)
        kind = text_at(resource, "resourceType")
        if len(line) > LARGEST_DOCUMENT:
            yield note.failed(UserError("The document is over 10 MB.")), share
        elif not _TYPE.fullmatch(kind):
            yield note.failed(UserError("It is not a whole FHIR resource on one line.")), share
        elif kind == "DiagnosticReport" and not any(map(resource.get, _REPORT_TEXTS)):
            skipped["DiagnosticReport with no text"] += 1
        elif kind in ("DocumentReference", "DiagnosticReport", "Composition"):
            yield _with_resource(note, resource, line), share
        else:
            skipped[kind] += 1


def _with_resource(note: Note, resource: Resource, line: str) -> Note:
    data, id = line.strip().encode(errors="surrogateescape"), text_at(resource, "id")
    encounter = text_at(resource, "context.encounter.reference")
    encounter = encounter or text_at(resource, "encounter.reference")
    # One server writes the same reference in full, in part, or with a version.
    encounter = encounter.partition("/_history/")[0].rpartition("Encounter/")[2]
    return replace(
        note,
        id=f"{resource['resourceType']}/{id}" if _ID.fullmatch(id) else note.id,
        content=FhirResource(data),
        size=len(data),
        digest=hashlib.sha256(data).digest(),
        in_stay=InStay(f"Encounter/{encounter}") if _ID.fullmatch(encounter) else None,
    )


def _object(line: str) -> Resource:
    with suppress(ValueError, RecursionError):
        if len(line) <= LARGEST_DOCUMENT and isinstance(record := json.loads(line), dict):
            return record
    return {}


def _lines(path: Path) -> Iterator[tuple[int, str, float]]:
    """Those that are not blank, with their numbers. A line over the limit is cut just past it."""
    try:
        with path.open("rb") as file:
            size = path.stat().st_size or 1
            data = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file
            # PowerShell redirects as UTF-16.
            is_wide = data.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            text = TextIOWrapper(data, "utf-16" if is_wide else "utf-8", "surrogateescape")
            for number in count(1):
                line = rest = text.readline(LARGEST_DOCUMENT + 1)
                while rest and not rest.endswith("\n"):
                    rest = text.readline(LARGEST_DOCUMENT)
                if not line:
                    return
                if (line := line.removeprefix("\ufeff")).strip():
                    yield number, line, file.tell() / size
    except (gzip.BadGzipFile, EOFError, zlib.error, UnicodeError):
        raise TableError(path, "it is damaged or cut short. Download it again") from None
    except OSError as error:
        raise TableError(path, f"it cannot be read ({error.strerror})") from None
