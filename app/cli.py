"""The command line. Heavy modules load inside the commands, so that --help is quick."""

import datetime
import sys
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from pydantic import ValidationError

from notecoder.bulk.options import DEFAULT_TOP_K, MOST_CODES, DateOrder, ModelChoice, Options
from notecoder.errors import UserError, cause_of
from notecoder.runtime.graphs import Runtime
from notecoder.settings import DEFAULT_CODE_SYSTEM, Settings

cli = typer.Typer(
    help="ICD codes for clinical notes, and thinking errors for thought records.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _flag(setting: str, meaning: str) -> Any:
    """A flag left out is None, so that its variable counts. Settings holds the default."""
    default = Settings.model_fields[setting].default
    shown = False if default is None or isinstance(default, Path) else str(default)
    return typer.Option(help=meaning, show_default=shown)


DeviceFlag = Annotated[str | None, _flag("device", "auto, cpu, cuda or cuda:N.")]
RuntimeFlag = Annotated[Runtime | None, _flag("runtime", "torchscript needs torch.")]
BundleFlag = Annotated[Path | None, typer.Option(help="A bundle to use in place of the default.")]
CodingModelFlag = Annotated[
    list[Path] | None,
    typer.Option(help="A bundle to use in place of its code system's. Give one for each system."),
]
CodeSystemFlag = Annotated[
    str | None,
    typer.Option(
        help="icd9cm or icd10cm, for a note that names none.", show_default=DEFAULT_CODE_SYSTEM
    ),
]
# A list, or all but the last would be dropped in silence.
DateOrderFlag = Annotated[
    DateOrder | None, typer.Option(help="How to read a table's dates such as 03/04/2026.")
]
ExtraCodesFlag = Annotated[
    list[Path] | None, _flag("extra_codes", "A table of your own codes: code, title and parent.")
]


@cli.command()
def serve(
    context: typer.Context,
    host: Annotated[str | None, _flag("host", "The address to listen on.")] = None,
    port: Annotated[int | None, _flag("port", "0 takes any free port.")] = None,
    workers: Annotated[int | None, _flag("workers", "Processes, spread over the GPUs.")] = None,
    device: DeviceFlag = None,
    runtime: RuntimeFlag = None,
    code_system: CodeSystemFlag = None,
    only_code_system: Annotated[
        str | None, _flag("only_code_system", "Load no other system, to save memory.")
    ] = None,
    coding_model: CodingModelFlag = None,
    thought_model: BundleFlag = None,
    extra_codes: ExtraCodesFlag = None,
    queue_size: Annotated[int | None, _flag("queue_size", "Jobs a worker holds.")] = None,
    deadline: Annotated[float | None, _flag("deadline", "Seconds for a request.")] = None,
    batch_tokens: Annotated[int | None, _flag("batch_tokens", "Words in a GPU batch.")] = None,
) -> None:
    """Run the service.

    Each flag is also a NOTECODER_* variable, as are NOTECODER_API_KEYS and NOTECODER_REDIS_URL.
    """
    from notecoder.server.supervisor import supervise

    supervise(_settings(**context.params))


@cli.command()
def code(
    paths: Annotated[
        list[Path], typer.Argument(help="Notes, tables of notes, or folders of both.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(help="A new file: JSON Lines, or CSV if so named. Default: standard output."),
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with an earlier --out.")] = False,
    workers: Annotated[int, typer.Option(min=1, help="Processes, each using one core.")] = 1,
    dask: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler.")] = None,
    id_column: Annotated[str | None, typer.Option(help="In a table.", show_default="id")] = None,
    text_column: Annotated[str, typer.Option(help="In a table.")] = "text",
    encounter_column: Annotated[
        str | None,
        typer.Option(help="Code the rows that share it as one stay. For FHIR NDJSON: encounter."),
    ] = None,
    setting: Annotated[
        Literal["inpatient", "outpatient"] | None,
        typer.Option(
            help="Where a table gives none.", show_default="a document's own, else inpatient"
        ),
    ] = None,
    top_k: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=MOST_CODES,
            help="Codes in each list, where a table gives none.",
            show_default=str(DEFAULT_TOP_K),
        ),
    ] = None,
    code_system: CodeSystemFlag = None,
    date: Annotated[
        datetime.datetime | None,
        typer.Option(
            formats=["%Y-%m-%d"],
            metavar="YYYY-MM-DD",
            help="Of service or discharge, where a table gives none.",
            show_default="a document's own, else today",
        ),
    ] = None,
    date_order: DateOrderFlag = None,
    evidence: Annotated[bool, typer.Option(help="Quote the note in the output.")] = True,
    device: DeviceFlag = None,
    runtime: RuntimeFlag = None,
    coding_model: CodingModelFlag = None,
    extra_codes: ExtraCodesFlag = None,
) -> None:
    """Code notes with no server, and write a /code-note reply a line."""
    from notecoder.bulk.output_file import refuse_input_as_output
    from notecoder.bulk.output_rows import is_csv
    from notecoder.bulk.pipeline import choose_workers, code_archive
    from notecoder.bulk.table_notes import Columns
    from notecoder.coders import choose_models

    if resume and out is None:
        raise UserError("--resume needs --out.")
    if dask is not None and (workers > 1 or not dask):
        raise UserError("--dask needs a scheduler's address, and takes the place of --workers.")
    if out and out.suffix.lower() in (".xlsx", ".xls", ".tsv"):
        raise UserError("The output is JSON Lines or CSV. For a spreadsheet, end --out in .csv.")
    # A CSV output that was begun with --top-k goes on with it.
    if top_k and out and is_csv(out) and not (resume and out.exists()):
        raise UserError("--top-k does nothing to CSV, which has just the recommended codes.")
    if "" in (id_column, text_column) or (id_column or "").casefold() == text_column.casefold():
        raise UserError("--id-column and --text-column must each name a column of its own.")
    if encounter_column is not None and encounter_column.casefold() in ("", text_column.casefold()):
        raise UserError("--encounter-column must name a column other than the text's.")
    settings = _settings(
        device=device,
        runtime=runtime,
        code_system=code_system,
        coding_model=coding_model,
        extra_codes=extra_codes,
    )
    if out:
        refuse_input_as_output(out, paths, settings.extra_codes)
    models = {
        name: ModelChoice(coding, settings.runtime, settings.device)
        for name, coding in choose_models(settings).items()
    }
    options = Options(
        setting,
        top_k or DEFAULT_TOP_K,
        evidence,
        is_csv(out),
        settings.default_code_system,
        date.date() if date else None,
        date_order,
        today=datetime.date.today(),
        echoes_in_csv=bool(code_system or date)
        or settings.default_code_system != DEFAULT_CODE_SYSTEM,
    )
    start_workers = choose_workers(workers, dask)
    columns = Columns(text_column, id_column, encounter_column)
    code_archive(paths, columns, models, options, start_workers, out, resume=resume)


@cli.command()
def check(
    paths: Annotated[list[Path], typer.Argument(help="Tables: a claim a row, or a code a row.")],
    out: Annotated[
        Path | None,
        typer.Option(help="A new file: JSON Lines, or CSV if so named. Default: standard output."),
    ] = None,
    id_column: Annotated[str | None, typer.Option(help="The claim's.", show_default="id")] = None,
    code_system: CodeSystemFlag = None,
    setting: Annotated[
        Literal["inpatient", "outpatient"], typer.Option(help="Where a table gives none.")
    ] = "inpatient",
    date: Annotated[
        datetime.datetime | None,
        typer.Option(
            formats=["%Y-%m-%d"],
            metavar="YYYY-MM-DD",
            help="Of service or discharge, where a table gives none.",
            show_default="today",
        ),
    ] = None,
    date_order: DateOrderFlag = None,
    evidence: Annotated[bool, typer.Option(help="Quote the note in the output.")] = True,
    device: DeviceFlag = None,
    runtime: RuntimeFlag = None,
    coding_model: CodingModelFlag = None,
    extra_codes: ExtraCodesFlag = None,
) -> None:
    """Check claims with no server, write a /check-codes reply a line, and sum them up."""
    from notecoder.bulk.audit.audit import AuditOptions, audit_tables
    from notecoder.coders import choose_models

    if out and out.suffix.lower() in (".xlsx", ".xls", ".tsv"):
        raise UserError("The output is JSON Lines or CSV. For a spreadsheet, end --out in .csv.")
    settings = _settings(
        device=device,
        runtime=runtime,
        code_system=code_system,
        coding_model=coding_model,
        extra_codes=extra_codes,
    )
    models = {
        name: ModelChoice(coding, settings.runtime, settings.device)
        for name, coding in choose_models(settings).items()
    }
    day = date.date() if date else datetime.date.today()
    system = settings.default_code_system
    audit_tables(
        paths, models, AuditOptions(system, setting, day, date_order, id_column, evidence), out
    )


def _settings(extra_codes: list[Path] | None, **flags: Any) -> Settings:
    if len(extra_codes or ()) > 1:
        raise UserError("--extra-codes takes one table. Put all the codes in it.")
    flags["extra_codes"] = extra_codes[0] if extra_codes else None
    flags["coding_model"] = list(flags["coding_model"] or ()) or None
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        causes = (f"{cause['loc'][0]}: {cause['msg']}." for cause in error.errors())
        raise UserError(" ".join(["Bad setting.", *causes])) from None


@cache
def _add_plugin_commands() -> None:
    """Once, however often a process calls `main`."""
    for plugin in entry_points(group="notecoder.commands"):
        plugin.load()(cli)


def main() -> None:
    _add_plugin_commands()
    try:
        cli()
    except (UserError, OSError) as error:
        sys.exit(f"Error: {cause_of(error)}")
