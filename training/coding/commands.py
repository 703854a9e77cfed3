"""`notecoder train coding`. Heavy modules load inside the command, so that serving needs none."""

import shutil
from pathlib import Path
from typing import Annotated, Literal

import typer

from app.runtime.bundle import check_destination


def train(
    open_data: Annotated[Path, typer.Option(help="The folder described in docs/training.md.")],
    out: Annotated[Path, typer.Option(help="The bundle to write.")],
    size: Annotated[
        Literal["default", "paper"], typer.Option(help="ZAGCNN's layer sizes.")
    ] = "default",
    steps: Annotated[int, typer.Option(min=1, help="Steps on synthetic notes.")] = 3600,
    tuning_steps: Annotated[int, typer.Option(min=1, help="Steps on labelled notes.")] = 150,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    checkpoints: Annotated[
        Path | None,
        typer.Option(
            help="A folder to keep them in. Default: OUT.checkpoints, removed at the end."
        ),
    ] = None,
) -> None:
    """Rebuild the default coding model. Run it again after an interruption, and it resumes."""
    from training.coding.default_model import build_default_model
    from training.coding.recipe import Recipe
    from training.zagcnn.model import SIZES

    check_destination(out)
    folder = checkpoints or Path(f"{out.resolve()}.checkpoints")
    manifest = build_default_model(
        open_data, Recipe(SIZES[size], steps, tuning_steps, seed), folder, out
    )
    if checkpoints is None:
        shutil.rmtree(folder)
    typer.echo(f"Wrote {out}. On held-out notes: {manifest.scores['all']}")
