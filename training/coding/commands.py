"""`notecoder train coding`. Heavy modules load inside the command, so that serving needs none."""

from pathlib import Path
from typing import Annotated

import typer

from notecoder.code_systems.registry import load_knowledge
from notecoder.coders import default_bundle
from notecoder.errors import UserError
from notecoder.runtime.bundle import Manifest
from notecoder.runtime.bundle_writer import check_destination, write_bundle
from notecoder.settings import DEFAULT_CODE_SYSTEM
from notecoder.training.coding import options
from notecoder.training.reports import report

# The ICD-10 network goes on from the ICD-9 one, and so needs fewer.
_STEPS = {"icd9cm": 3600, "icd10cm": 1000}


def train(
    context: typer.Context,
    out: Annotated[Path, typer.Option(help="The bundle to write.")],
    notes: options.Notes = None,
    mimic: options.Mimic = None,
    code_system: options.CodeSystem = None,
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
    steps: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="With --open-data: on synthetic notes.",
            show_default=", ".join(f"{steps} for {name}" for name, steps in _STEPS.items()),
        ),
    ] = None,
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
    default_bundle(name := code_system or DEFAULT_CODE_SYSTEM)  # Refuses an unknown name.
    check_destination(out)

    sizes = options.sizes_of(size, mimic)
    if open_data:
        from notecoder.training.code_systems.registry import TRAINING_SYSTEMS
        from notecoder.training.coding.recipe import Recipe

        with options.checkpoint_folder(checkpoints, out) as folder:
            recipe = Recipe(sizes, steps or _STEPS[name], tuning_steps, seed)
            manifest = TRAINING_SYSTEMS[name].build_default_model(open_data, recipe, folder, out)
        typer.echo(f"Wrote {out}. On held-out notes: {manifest.scores['all']}")
        return

    from notecoder.training.site.card import model_card, verdict
    from notecoder.training.site.recipe import SiteRecipe, build_site_bundle
    from notecoder.training.site.split import split_mimic

    start = options.open_bundle(init or "default", code_system)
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
