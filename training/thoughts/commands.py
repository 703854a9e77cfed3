"""`notecoder train thoughts` and `notecoder evaluate thoughts`.

Imports are inside the commands, so that the command line starts without the training libraries.
"""

from pathlib import Path
from typing import Annotated

import typer

from notecoder.errors import UserError
from notecoder.training.reports import check_plot_path, report

Records = Annotated[
    Path | None,
    typer.Option(help="Your labelled thoughts: a table of text, labels and optionally situation."),
]
OpenData = Annotated[
    Path | None, typer.Option(help="A folder that holds patternreframe/ and goemotions/.")
]


def train(
    out: Annotated[Path, typer.Option(help="The folder to write the model bundle to.")],
    records: Records = None,
    open_data: OpenData = None,
    init: Annotated[
        Path | None,
        typer.Option(help="With --records: the bundle to start from, if not the default one."),
    ] = None,
    encoder: Annotated[
        str, typer.Option(help="With --open-data: the BERT to fine-tune, by name or folder.")
    ] = "intfloat/e5-small-v2",
) -> None:
    """Train a thought-record model on your own records, or rebuild the default one."""
    from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
    from notecoder.runtime.bundle_writer import check_destination
    from notecoder.training.thoughts.card import scores_table
    from notecoder.training.thoughts.examples import read_records, read_written

    check_destination(out)
    if records and not open_data:
        examples = read_records(records)  # Before the slow imports, so that a slip shows at once.

        from notecoder.training.thoughts.records import rare_label_warnings, train_on_records

        for warning in rare_label_warnings(examples):
            report(f"Warning: {warning}")
        base = Bundle.open(init or DEFAULT_MODELS / "thoughts", "thoughts")
        manifest = train_on_records(examples, read_written(), base, out, report)
    elif open_data and not records:
        if init:
            raise UserError("--init goes with --records: --open-data starts from --encoder.")

        from notecoder.training.thoughts.curriculum import read_sources
        from notecoder.training.thoughts.open_data import train_on_open_data

        manifest = train_on_open_data(read_sources(open_data), encoder, out, report)
    else:
        raise UserError("Give either --records or --open-data.")
    typer.echo(scores_table(manifest.scores["measured"]))
    typer.echo(f"Wrote {out}. Use it with: notecoder serve --thought-model {out}")


def evaluate(
    records: Records = None,
    open_data: OpenData = None,
    auxiliary: Annotated[
        Path | None,
        typer.Option(
            help="Unlabelled text for the dictionaries: a table with the column text. "
            "Without it, GoEmotions from --open-data, or else the model-written thoughts."
        ),
    ] = None,
    plot: Annotated[Path, typer.Option(help="Where to draw the learning curve.")] = Path(
        "thoughts-learning-curve.png"
    ),
    atoms: Annotated[int, typer.Option(min=1, help="The size of each dictionary.")] = 200,
) -> None:
    """Run the protocol of Wang et al. (2012): raw features against sparse codes."""
    from notecoder.tables.reading import read_table
    from notecoder.training.evaluation import thoughts as protocol
    from notecoder.training.evaluation.thoughts_report import draw_learning_curve, results_table
    from notecoder.training.sources.goemotions import read_comments
    from notecoder.training.sources.patternreframe import read_training_thoughts
    from notecoder.training.thoughts.examples import Example, read_records, read_written

    check_plot_path(plot)
    if records:
        examples = read_records(records)
    elif open_data:
        examples = [Example(t.text, t.errors) for t in read_training_thoughts(open_data)]
    else:
        raise UserError("Give --records, --open-data or both.")
    texts, labels = protocol.single_category(examples)

    if auxiliary:
        unlabelled = [row.text("text") for row in read_table(auxiliary, ["text"])]
    else:
        unlabelled = read_comments(open_data) if open_data else [e.text for e in read_written()]
    report(f"Using {len(texts)} of {len(examples)} thoughts: those in a single category")
    represent = protocol.learn_representations(texts, unlabelled, atoms)
    results = list(protocol.run_protocol(texts, labels, represent, protocol.REPEATS_BY_SIZE))
    if skipped := sorted(protocol.REPEATS_BY_SIZE.keys() - {result.size for result in results}):
        report(f"Warning: too few thoughts in some category to split {skipped} texts 2/20/3/11")
    typer.echo(results_table(results))
    draw_learning_curve(results, plot)
    report(f"Drew {plot}")
