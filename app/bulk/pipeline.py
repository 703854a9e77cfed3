"""Takes an archive's notes through the workers and into the output, in order."""

import datetime
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from notecoder.bulk.archive import Archive
from notecoder.bulk.note import Note
from notecoder.bulk.options import Models, Options
from notecoder.bulk.output import Output
from notecoder.bulk.output_file import (
    DAY_BEGUN,
    LATER_FORMATS,
    CannotResume,
    begun_with_later_formats,
    day_begun,
    open_output_file,
)
from notecoder.bulk.output_rows import OutputRows, error_row
from notecoder.bulk.progress import Progress, shown
from notecoder.bulk.table_notes import Columns
from notecoder.bulk.workers.child_processes import processes
from notecoder.bulk.workers.coding import ThisProcess
from notecoder.bulk.workers.protocol import WorkerDied, Workers
from notecoder.coding.encounter import DEFAULT_SETTING
from notecoder.errors import UserError
from notecoder.settings import DEFAULT_CODE_SYSTEM

# About a third of a second's work: handing it over costs nothing, and a kill loses little.
_BATCH_NOTES, _BATCH_CHARACTERS = 32, 40_000
# Enough to keep the other workers busy while the oldest batch is awaited.
_BATCHES_A_WORKER = 4
_TRIES_ALONE = 2
_NO_TABLE = (
    "--id-column and --text-column name a table's columns, and the input holds no table. A .txt or"
    " .json file is one only if it is named, and has both the id's column and the text's."
)

# Given the code system of the first note, whose model the workers load at once.
Start = Callable[[Models, Options, str], AbstractContextManager[Workers]]


def choose_workers(count: int, dask: str | None) -> Start:
    if dask:
        try:
            from notecoder.bulk.workers.dask_client import cluster
        except ModuleNotFoundError:
            install = 'In a clone of notecoder, run: pip install ".[cluster]"'
            raise UserError(f"--dask needs Dask. {install}") from None
        return partial(cluster, dask)
    if count > 1:
        return partial(processes, count)
    return lambda *arguments: nullcontext(ThisProcess(*arguments))


def code_archive(
    paths: Sequence[Path],
    columns: Columns,
    models: Models,
    options: Options,
    start_workers: Start,
    out: Path | None,
    *,
    resume: bool,
) -> None:
    model, today = models[options.code_system], options.today
    begun = day_begun(out) if out and resume else None
    options = replace(options, today=begun or today)
    later_formats = not (out and resume) or bool(columns.encounter) or begun_with_later_formats(out)
    made_with = model.identity() | {
        "--code-system": options.code_system,
        "--date": str(options.date),
        DAY_BEGUN: str(options.today),
        "--setting": options.setting or DEFAULT_SETTING,
        # Even --setting inpatient changes the codes of a document that has its own.
        "use of --setting": str(options.setting is not None),
        "--top-k": str(options.top_k),
        "choice of --evidence": str(options.evidence),
        "use of --encounter-column": str(columns.encounter is not None),
        LATER_FORMATS: str(later_formats),
    }
    versions = {name: each.coding.bundle.manifest.version for name, each in models.items()}
    opened = (
        open_output_file(out, made_with, versions, resume=resume) if out else nullcontext(Output())
    )
    with opened as output:
        progress, coding = Progress(output), False
        try:
            with shown(progress, rows_on_stdout=out is None):
                archive = Archive(
                    paths,
                    columns,
                    options,
                    list(models),
                    output.writes_to,
                    reads_later_formats=later_formats,
                )
                if columns.encounter and not (archive.has_tables or archive.has_exports):
                    raise UserError("--encounter-column needs a table or a FHIR bulk export.")
                is_named = replace(columns, encounter=None) != Columns()
                if is_named and not (archive.has_tables or output.is_resumed):
                    raise UserError(_NO_TABLE)
                _refuse_unused_models(models, options, archive)
                output.echoes_in_csv = options.as_csv and (
                    options.echoes_in_csv or archive.has_column("code_system")
                )
                notes = output.notes_left(archive.notes, progress.reached)
                options = replace(options, echoes_in_csv=output.echoes_in_csv)
                if output.notes and begun != today and _needs_default_date(options, archive):
                    output.remarks.append(_default_date(begun, today))
                progress.start_coding()
                coding = True
                if first := next(notes, None):
                    progress.activity = "Loading the model"
                    with start_workers(models, options, first.code_system) as workers:
                        progress.start_coding()
                        _code_all(chain([first], notes), workers, options, output, progress)
        except (UserError, KeyboardInterrupt) as error:
            if coding and output.notes and not isinstance(error, CannotResume):
                then = " Add --resume to go on from here." if out else ""
                remarks = [*output.remarks, *archive.remarks()]
                _say(progress.summary(), *remarks, f"Stopped before the end.{then}")
            raise
        _say(progress.summary(), *output.remarks, *archive.remarks())
        if not output.notes:
            raise UserError(f"Found no notes. A table's are in its column '{columns.text}'.")
    if output.failures:
        failed = f"{output.failures:,} of {output.notes:,} notes"
        raise UserError(f"{failed} could not be coded. Their lines say why.")


def _refuse_unused_models(models: Models, options: Options, archive: Archive) -> None:
    """Or the notes would be coded by a default model, in silence."""
    given = [name for name, model in models.items() if model.coding.is_given]
    if given and options.code_system not in given and not archive.has_column("code_system"):
        raise UserError(
            f"--coding-model is for {given[0]}, and the notes would be coded in"
            f" {options.code_system}. Add --code-system {given[0]}."
        )


def _needs_default_date(options: Options, archive: Archive) -> bool:
    is_dated = options.code_system != DEFAULT_CODE_SYSTEM
    return not options.date and (is_dated or archive.has_column("code_system"))


def _default_date(begun: datetime.date | None, today: datetime.date) -> str:
    if begun:
        return f"Notes with no date are coded as of {begun}, when the output was begun."
    return (
        f"Notes with no date are coded as of {today}, as nothing records when the output was begun."
    )


def _code_all(
    notes: Iterator[Note], workers: Workers, options: Options, output: Output, progress: Progress
) -> None:
    def write_oldest() -> None:
        progress.activity = None if workers.count() else "Waiting for the cluster to have a worker"
        batch, result = pending.popleft()
        try:
            coded = result()
        except WorkerDied:
            coded = sum((_code_alone(note, workers, options) for note in batch), OutputRows())
        output.write(batch, coded)
        progress.reached(batch[-1])

    pending: deque[tuple[list[Note], Callable[[], OutputRows]]] = deque()
    unreadable: list[UserError] = []
    for batch in _batches(notes, unreadable.append):
        pending.append((batch, workers.submit(batch)))
        while len(pending) >= _BATCHES_A_WORKER * max(workers.count(), 1):
            write_oldest()
    while pending:
        write_oldest()
    if unreadable:
        raise unreadable[0]


def _batches(notes: Iterator[Note], on_error: Callable[[UserError], None]) -> Iterator[list[Note]]:
    """Where reading cannot go on, the notes before that place are still coded."""
    batch: list[Note] = []
    try:
        for note in notes:
            batch.append(note)
            if len(batch) == _BATCH_NOTES or sum(n.size for n in batch) >= _BATCH_CHARACTERS:
                yield batch
                batch = []
    except UserError as error:
        on_error(error)
    if batch:
        yield batch


def _code_alone(note: Note, workers: Workers, options: Options) -> OutputRows:
    """So that a note which kills its worker costs only its own row."""
    for _ in range(_TRIES_ALONE):
        with suppress(WorkerDied):
            return workers.submit([note])()
    cause = UserError("Each worker that tried it died. It may need more memory.")
    return error_row(note.failed(cause), options)


def _say(*lines: str) -> None:
    print(*lines, sep="\n", file=sys.stderr)
