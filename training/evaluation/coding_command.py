"""`notecoder evaluate coding`. Heavy modules load inside the command."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from notecoder.code_systems.registry import load_knowledge
from notecoder.coding.labels.titles import title_terms
from notecoder.training.coding import options
from notecoder.training.reports import check_plot_path, report

_TEST_SHARE = 0.2


class Model(StrEnum):
    LOGISTIC = "logistic"
    CNN = "cnn"
    ACNN = "acnn"
    ESZSL = "eszsl"
    ZACNN = "zacnn"
    ZAGCNN = "zagcnn"
    ALL = "all"


def evaluate(
    context: typer.Context,
    notes: options.Notes = None,
    mimic: options.Mimic = None,
    code_system: options.CodeSystem = None,
    coding_model: Annotated[str, typer.Option(help="The bundle to measure.")] = "default",
    model: Annotated[
        list[Model] | None,
        typer.Option(
            help="Instead, train this one of the paper's models and measure it. May be repeated.",
            case_sensitive=False,
        ),
    ] = None,
    hold_out: Annotated[
        int, typer.Option(min=0, help="With --model: codes to keep out of training altogether.")
    ] = 0,
    sample_labels: Annotated[
        int | None,
        typer.Option(min=1, help="With --model: score only so many wrong codes a step, for a CPU."),
    ] = None,
    epochs: options.Epochs = 30,
    size: options.Size = None,
    word_vectors: options.WordVectors = "random",
    setting: options.UsualSetting = "inpatient",
    seed: options.Seed = 0,
    plot: Annotated[Path, typer.Option(help="Where to draw R@k.")] = Path("coding-recall.png"),
    checkpoints: options.Checkpoints = None,
) -> None:
    """Measure as Rios and Kavuluru (2018) do: frequent, few-shot and zero-shot codes apart."""
    if model:
        options.refuse_flags(context, "coding_model", "to --model, which trains its own")
    else:
        flags = "hold_out sample_labels epochs size word_vectors seed checkpoints"
        options.refuse_flags(context, flags, "without --model")
    options.check_word_vectors(word_vectors)
    check_plot_path(plot)

    from notecoder.training.evaluation.groups_report import draw_recall, results_tables
    from notecoder.training.evaluation.served import measure_bundle
    from notecoder.training.site.split import split_by_patient, split_mimic

    bundle = options.open_bundle(coding_model, code_system)
    knowledge = load_knowledge(bundle)
    intake = options.read_notes(notes, mimic, setting, knowledge)
    test, rest = split_mimic(intake.notes) if mimic else (intake.notes, [])
    if model:
        from notecoder.training.coding.word_vectors import starting_vectors
        from notecoder.training.comparison.neural import Settings
        from notecoder.training.comparison.run import compare
        from notecoder.training.comparison.task import build_task, hold_out_codes
        from notecoder.training.zagcnn.checkpoint import fingerprint_of

        if not mimic:
            test, rest = split_by_patient(test, _TEST_SHARE * len(test), seed)
        test, rest, held_out = hold_out_codes(test, rest, hold_out, seed)
        if not knowledge.in_network.all():  # These models complete no stem, so twins need titles.
            titles = title_terms(knowledge.labels.titles, knowledge.vocabulary)
            knowledge = replace(knowledge, titles=titles)
        task = build_task(test, rest, held_out, intake.kinds, knowledge, seed)
        counts = (len(part.texts) for part in (task.train, task.validation, task.test))
        report("Notes, by patient: {:,} to train, {:,} to validate, {:,} to test.".format(*counts))
        sizes = options.sizes_of(size, mimic)
        vectors = starting_vectors(
            word_vectors, bundle, task.knowledge.vocabulary, sizes.word_width
        )
        names = [m.value for m in Model if m != Model.ALL and (m in model or Model.ALL in model)]
        origin = fingerprint_of(
            intake.digest(), hold_out, sample_labels, epochs, sizes, word_vectors, seed
        )
        with options.checkpoint_folder(checkpoints, plot) as folder:
            settings = Settings(sizes, vectors, epochs, seed, sample_labels)
            results, pools = compare(names, task, settings, folder, origin)
    else:
        if bundle.manifest.training_data.get("digest") == intake.digest():
            report("Warning: this model was trained on these notes, so the figures flatter it.")
        results, pools = measure_bundle(bundle, test, intake.kinds)
    typer.echo(results_tables(results, pools))
    draw_recall(results, pools, plot)
    report(f"Drew {plot}")
