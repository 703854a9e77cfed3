"""The command line. Heavy modules load inside the commands, so that --help is quick."""

import sys
from contextlib import nullcontext
from importlib.metadata import entry_points
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from pydantic import ValidationError

from app.errors import UserError
from app.runtime.backend import Backend
from app.runtime.graphs import Runtime
from app.settings import Settings

cli = typer.Typer(
    help="ICD-9-CM codes for clinical notes, and thinking errors for thought records.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

RuntimeFlag = Annotated[Runtime | None, typer.Option(help="Default: onnx.")]
BundleFlag = Annotated[Path | None, typer.Option(help="A bundle to use in place of the default.")]


@cli.command()
def serve(
    host: Annotated[str | None, typer.Option(help="Default: 127.0.0.1.")] = None,
    port: Annotated[int | None, typer.Option(help="Default: 8000.")] = None,
    runtime: RuntimeFlag = None,
    coding_model: BundleFlag = None,
    thought_model: BundleFlag = None,
) -> None:
    """Run the service. Each flag is also a NOTECODER_* variable."""
    import uvicorn

    from app.main import create_app

    settings = _settings(
        host=host,
        port=port,
        runtime=runtime,
        coding_model=coding_model,
        thought_model=thought_model,
    )
    # The access log would hold query strings, and so what people searched for.
    uvicorn.run(create_app(settings), host=settings.host, port=settings.port, access_log=False)


@cli.command()
def code(
    paths: Annotated[list[Path], typer.Argument(help="Text files, or folders of .txt files.")],
    out: Annotated[Path | None, typer.Option(help="A new file. Default: standard output.")] = None,
    setting: Literal["inpatient", "outpatient"] = "inpatient",
    top_k: Annotated[int, typer.Option(min=1, max=100, help="Codes in each list.")] = 10,
    evidence: Annotated[bool, typer.Option(help="Quote the note in the output.")] = True,
    runtime: RuntimeFlag = None,
    coding_model: BundleFlag = None,
) -> None:
    """Code notes with no server, and write a /code-note reply a line."""
    from app.bulk.files import FailedNote, note_files, read_note
    from app.coding.coder import Coder
    from app.runtime.bundle import Bundle

    settings = _settings(runtime=runtime, coding_model=coding_model)
    files = list(note_files(paths))
    coder = Coder(Bundle.open(settings.coding_model, "coding"), Backend(settings.runtime))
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
    except UserError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(
            f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}"
        )
