"""`notecoder update-codes`. It needs none of the training dependencies."""

import datetime
from pathlib import Path
from typing import Annotated

import typer

from notecoder.code_systems.registry import load_knowledge
from notecoder.coders import default_bundle
from notecoder.errors import UserError
from notecoder.runtime.bundle import Bundle
from notecoder.runtime.bundle_writer import check_destination
from notecoder.training.code_systems.interface import UpdateRequest
from notecoder.training.code_systems.registry import UPDATES


def update_codes(
    files: Annotated[
        list[Path], typer.Argument(help="CMS's or CDC's files for the year, as downloaded.")
    ],
    out: Annotated[Path, typer.Option(help="The bundle to write.")],
    start: Annotated[
        Path | None,
        typer.Option("--from", help="The bundle to update.", show_default="the ICD-10 model"),
    ] = None,
    effective: Annotated[
        datetime.datetime | None,
        typer.Option(
            formats=["%Y-%m-%d"],
            help="The new codes' first day.",
            show_default="1 October before the files' fiscal year",
        ),
    ] = None,
    confirm_retired: Annotated[
        int,
        typer.Option(
            min=0, help="Accept a list that looks partial, if it retires just this many codes."
        ),
    ] = 0,
) -> None:
    """Add a new year's ICD-10 codes to a model, with no retraining."""
    check_destination(out)
    bundle = Bundle.open(start or default_bundle(next(iter(UPDATES))), "coding")
    knowledge = load_knowledge(bundle)
    if knowledge.system.name not in UPDATES:
        raise UserError(f"{bundle.folder} codes in {knowledge.system.title}, which has no updates.")
    request = UpdateRequest(files, effective.date() if effective else None, confirm_retired)
    typer.echo(UPDATES[knowledge.system.name](bundle, knowledge, request, out))
    typer.echo(f"\nWrote {out}. Use it with: notecoder serve --coding-model {out}")
