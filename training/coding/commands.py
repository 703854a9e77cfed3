"""`notecoder train coding`. Heavy modules load inside the command, so that serving needs none."""

from pathlib import Path
from typing import Annotated

import typer

from notecoder.code_systems.registry import load_knowledge
from notecoder.errors import UserError
from notecoder.runtime.bundle import Manifest
from notecoder.runtime.bundle_writer import check_destination, write_bundle
from notecoder.training.coding import options
from notecoder.training.reports import report


def train(
    context: typer.Context,
    out: Annotated[Path, typer.Option(help="The bundle to write.")],
    notes: options.Notes = None,
    mimic: options.Mimic = None,
    open_data: Annotated[
        Path | None, typer.Option(help="Rebuild the default model: see docs/training.md.")
    ] = None,
    init: Annotated[
        str | None, typer.Option(help="Fine-tune this bundle: default, or a folder.")
    ] = None,
    epochs: options.Epochs = 10,
    setting: options.UsualSetting = "inpatient",
    size: options.Size = None,
    word_vectors: options.WordVectors = "default",
    steps: Annotated[int, typer.Option(min=1, help="With --open-data: on synthetic notes.")] = 3600,
    tuning_steps: Annotated[
        int, typer.Option(min=1, help="With --open-data: on labelled notes.")
    ] = 300,
    seed: options.Seed = 0,
    checkpoints: options.Checkpoints = None,
) -> None:
    """Train on your own coded notes. Run it again after an interruption, and it resumes."""
    if sum(source is not None for source in (notes, mimic, open_data)) != 1:
        raise UserError("Give one of --notes, --mimic and --open-data.")
    if open_data:
        options.refuse_flags(context, "init epochs setting word_vectors", "to --open-data")
    else:
        options.refuse_flags(context, "steps tuning_steps", "without --open-data")
    if init:
        options.refuse_flags(context, "size word_vectors", "to --init, which keeps the bundle's")
    options.check_word_vectors(word_vectors)
    check_destination(out)

    sizes = options.sizes_of(size, mimic)
    if open_data:
        from notecoder.training.code_systems.registry import DEFAULT_SYSTEM
        from notecoder.training.coding.recipe import Recipe

        with options.checkpoint_folder(checkpoints, out) as folder:
            recipe = Recipe(sizes, steps, tuning_steps, seed)
            manifest = DEFAULT_SYSTEM.build_default_model(open_data, recipe, folder, out)
        typer.echo(f"Wrote {out}. On held-out notes: {manifest.scores['all']}")
        return

    from notecoder.training.site.card import model_card, verdict
    from notecoder.training.site.recipe import SiteRecipe, build_site_bundle
    from notecoder.training.site.split import split_mimic

    start = options.open_bundle(init or "default")
    knowledge = load_knowledge(start)
    intake = options.read_notes(notes, mimic, setting, knowledge)
    if mimic:
        test, intake.notes = split_mimic(intake.notes)
        report(f"Kept {len(test):,} test notes out, for: notecoder evaluate coding --mimic")
    site_recipe = SiteRecipe(epochs, seed, None if init else sizes, word_vectors)
    manifest = Manifest(task="coding", name=f"{knowledge.system.name}-site")
    with (
        options.checkpoint_folder(checkpoints, out) as folder,
        write_bundle(out, manifest) as writer,
    ):
        build_site_bundle(intake, start, site_recipe, folder, writer)
        card = model_card(writer.seal().manifest, knowledge)
        writer.card(card)
    typer.echo(verdict(manifest))
    typer.echo(f"Wrote {out}. Use it with: notecoder serve --coding-model {out}")
