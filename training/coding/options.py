"""What `train coding` and `evaluate coding` both take."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from notecoder.coders import default_bundle
from notecoder.coding.encounter import Setting
from notecoder.coding.knowledge import Knowledge
from notecoder.errors import UserError
from notecoder.runtime.bundle import Bundle
from notecoder.settings import DEFAULT_CODE_SYSTEM
from notecoder.training.reports import report

if TYPE_CHECKING:
    from notecoder.training.site.notes import Intake
    from notecoder.training.zagcnn.checkpoint import CheckpointFolder
    from notecoder.training.zagcnn.model import Sizes

Notes = Annotated[
    Path | None,
    typer.Option(help="Coded notes: text, diagnoses and optionally procedures, id and patient_id."),
]
Mimic = Annotated[
    Path | None,
    typer.Option(help="A folder with MIMIC-III's tables, or with MIMIC-IV's hosp and note."),
]
CodeSystem = Annotated[
    str | None,
    typer.Option(
        help="icd9cm or icd10cm.", show_default=f"the bundle's, else {DEFAULT_CODE_SYSTEM}"
    ),
]
UsualSetting = Annotated[Setting, typer.Option(help="For rows with nothing in a setting column.")]
Size = Annotated[
    Literal["default", "paper"] | None,
    typer.Option(help="The layer sizes of a new network. Default: paper with --mimic."),
]
Epochs = Annotated[
    float,
    typer.Option(min=0.01, max=1000, help="The most passes over the notes. May be a fraction."),
]
WordVectors = Annotated[
    str,
    typer.Option(help="For a new network: a word2vec text file, random, or the default model's."),
]
Seed = Annotated[int, typer.Option(min=0)]
Checkpoints = Annotated[
    Path | None,
    typer.Option(help="A folder to keep them in. Default: beside the output, removed at the end."),
]


def open_bundle(name: str, code_system: str | None = None) -> Bundle:
    default = default_bundle(code_system or DEFAULT_CODE_SYSTEM)
    bundle = Bundle.open(default if name == "default" else Path(name), "coding")
    if code_system not in (None, its := bundle.coding.code_system):
        raise UserError(f"{name} is a model of {its}, and --code-system is {code_system}.")
    return bundle


def sizes_of(size: str | None, mimic: Path | None) -> "Sizes":
    from notecoder.training.zagcnn.model import SIZES

    return SIZES[size or ("paper" if mimic else "default")]


@contextmanager
def checkpoint_folder(named: Path | None, output: Path) -> Iterator["CheckpointFolder"]:
    """Our own is cleared once the work is done, and only then."""
    from notecoder.training.zagcnn.checkpoint import CheckpointFolder

    folder = CheckpointFolder(named or Path(f"{output.resolve()}.checkpoints"))
    yield folder
    if named is None:
        folder.clear()


def refuse_flags(context: typer.Context, names: str, reason: str) -> None:
    """A flag that would do nothing is more likely a mistake than a wish."""
    for name in names.split():
        source = context.get_parameter_source(name)
        if source is not None and source.name != "DEFAULT":
            raise UserError(f"--{name.replace('_', '-')} does not apply {reason}.")


def check_word_vectors(source: str) -> None:
    if source not in ("default", "random") and not Path(source).is_file():
        raise UserError(f"--word-vectors is default, random or a file, and there is no {source}.")


def read_notes(
    notes: Path | None, mimic: Path | None, setting: Setting, knowledge: Knowledge
) -> "Intake":
    from notecoder.training.site.notes import read_coded_table, read_mimic

    if notes and not mimic:
        intake = read_coded_table(notes, knowledge, setting)
    elif mimic and not notes:
        intake = read_mimic(mimic, knowledge)
    else:
        raise UserError("Give one of --notes and --mimic.")
    for line in intake.report():
        report(line)
    intake.check()
    return intake
