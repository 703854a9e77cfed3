"""The command line. Heavy modules load inside the commands, so that --help is quick."""

import sys
from contextlib import nullcontext
from importlib.metadata import entry_points
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from pydantic import ValidationError

from app.errors import UserError, cause_of
from app.runtime.backend import Backend, choose_device
from app.runtime.graphs import Runtime
from app.settings import Settings

cli = typer.Typer(
    help="ICD-9-CM codes for clinical notes, and thinking errors for thought records.",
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
ExtraCodesFlag = Annotated[
    Path | None, _flag("extra_codes", "A table of your own codes: code, title and parent.")
]


@cli.command()
def serve(
    context: typer.Context,
    host: Annotated[str | None, _flag("host", "The address to listen on.")] = None,
    port: Annotated[int | None, _flag("port", "0 takes any free port.")] = None,
    workers: Annotated[int | None, _flag("workers", "Processes, spread over the GPUs.")] = None,
    device: DeviceFlag = None,
    runtime: RuntimeFlag = None,
    coding_model: BundleFlag = None,
    thought_model: BundleFlag = None,
    extra_codes: ExtraCodesFlag = None,
    queue_size: Annotated[int | None, _flag("queue_size", "Jobs a worker holds.")] = None,
    deadline: Annotated[float | None, _flag("deadline", "Seconds for a request.")] = None,
    batch_tokens: Annotated[int | None, _flag("batch_tokens", "Words in a GPU batch.")] = None,
) -> None:
    """Run the service.

    Each flag is also a NOTECODER_* variable, as are NOTECODER_API_KEYS and NOTECODER_REDIS_URL.
    """
    from app.server.supervisor import supervise

    supervise(_settings(**context.params))


@cli.command()
def code(
    paths: Annotated[list[Path], typer.Argument(help="Text files, or folders of .txt files.")],
    out: Annotated[Path | None, typer.Option(help="A new file. Default: standard output.")] = None,
    setting: Literal["inpatient", "outpatient"] = "inpatient",
    top_k: Annotated[int, typer.Option(min=1, max=100, help="Codes in each list.")] = 10,
    evidence: Annotated[bool, typer.Option(help="Quote the note in the output.")] = True,
    device: DeviceFlag = None,
    runtime: RuntimeFlag = None,
    coding_model: BundleFlag = None,
    extra_codes: ExtraCodesFlag = None,
) -> None:
    """Code notes with no server, and write a /code-note reply a line."""
    from app.bulk.files import FailedNote, note_files, read_note
    from app.coding.coder import Coder
    from app.runtime.bundle import Bundle

    settings = _settings(
        device=device, runtime=runtime, coding_model=coding_model, extra_codes=extra_codes
    )
    files = list(note_files(paths))
    bundle = Bundle.open(settings.coding_model, "coding")
    backend = Backend(settings.runtime, choose_device(settings.device, settings.runtime, bundle))
    coder = Coder(bundle, backend, settings.extra_codes)
    failures = 0
    with out.open("xb") if out else nullcontext(sys.stdout.buffer) as lines:
        for path in files:
            name = typer.format_filename(path)
            try:
                coded = coder.code(read_note(path), id=name, top_k=top_k, setting=setting)
                line = (coded if evidence else coded.without_evidence()).model_dump_json()
            except UserError as error:
                line = FailedNote(id=name, error=str(error)).model_dump_json()
                failures += 1
            lines.write(f"{line}\n".encode())
    if failures:
        raise UserError(
            f"{failures} of {len(files)} notes could not be coded. Their lines say why."
        )


def _settings(**flags: Any) -> Settings:
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        causes = (f"{cause['loc'][0]}: {cause['msg']}." for cause in error.errors())
        raise UserError(" ".join(["Bad setting.", *causes])) from None


def main() -> None:
    for plugin in entry_points(group="notecoder.commands"):
        plugin.load()(cli)
    try:
        cli()
    except (UserError, OSError) as error:
        sys.exit(f"Error: {cause_of(error)}")
