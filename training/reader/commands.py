"""`notecoder train reader`.

Imports are inside the command, so that the command line starts without the training libraries.
"""

from pathlib import Path
from typing import Annotated

import typer

from notecoder.errors import UserError
from notecoder.training.reports import report


def train(
    out: Annotated[Path, typer.Option(help="The folder to write the model bundle to.")],
    open_data: Annotated[Path, typer.Option(help="A folder that holds mtsamples/.")],
    encoder: Annotated[
        str, typer.Option(help="The BERT to fine-tune, by name or folder.")
    ] = "sentence-transformers/all-MiniLM-L6-v2",
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the snippets.")] = 8,
) -> None:
    """Rebuild the reader, which says what a note asserts of each condition that it names."""
    from notecoder.runtime.bundle_writer import check_destination
    from notecoder.training.reader import marks
    from notecoder.training.sources.sample_notes import read_mtsamples

    check_destination(out)
    if not (mtsamples := open_data / "mtsamples" / "notes.jsonl.gz").is_file():
        raise UserError(f"{open_data} lacks mtsamples/notes.jsonl.gz. See docs/training.md.")

    from notecoder.training.code_systems.registry import DEFAULT_SYSTEM
    from notecoder.training.reader.diagnoses import bare_diagnoses
    from notecoder.training.reader.recipe import Material, build_reader

    transcriptions = marks.read_transcriptions(read_mtsamples(mtsamples))
    diagnoses = bare_diagnoses(DEFAULT_SYSTEM.disease_names())
    material = Material(marks.read_snippets(), marks.read_notes(), transcriptions, diagnoses)
    manifest = build_reader(material, encoder, epochs, out, report)
    report(f"Wrote version {manifest.version} to {out}. Its model card has the scores.")
