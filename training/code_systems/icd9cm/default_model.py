"""Builds the default coding bundle from the open data."""

from functools import partial
from pathlib import Path

from notecoder.runtime.bundle import Manifest
from notecoder.runtime.bundle_writer import write_bundle
from notecoder.training.code_systems.icd9cm.coded_notes import CODED_BY_NAME, labelled_notes
from notecoder.training.code_systems.icd9cm.knowledge import compile_knowledge
from notecoder.training.code_systems.icd9cm.open_data import OpenData
from notecoder.training.coding.card import model_card
from notecoder.training.coding.lexicon import Wording
from notecoder.training.coding.recipe import Material, Recipe, build_bundle
from notecoder.training.coding.word_vectors import ENCODER, english_words, pretrained_vectors
from notecoder.training.zagcnn.checkpoint import CheckpointFolder

CARD = Path(__file__).with_name("card_template.md")


def build_default_model(
    folder: Path, recipe: Recipe, checkpoints: CheckpointFolder, out: Path
) -> Manifest:
    data = OpenData(folder)
    knowledge, wordings = compile_knowledge(data, english_words())
    notes = labelled_notes(folder)
    held_out = {note.text for note in notes if note.part == "held_out"}
    filler = [text for text in data.mtsamples + data.case_reports[::4] if text not in held_out]
    material = Material(
        knowledge,
        wordings,
        filler,
        notes,
        CODED_BY_NAME,
        partial(pretrained_vectors, knowledge.vocabulary),
    )
    sources = {
        "word_vectors": ENCODER,
        "counted_discharges": len(data.discharges),
        "synonyms": len(data.synonyms),
    }
    manifest = Manifest(task="coding", name="icd9cm-open", training_data=sources)
    with write_bundle(out, manifest, public=True) as writer:
        build_bundle(material, recipe, checkpoints, writer)
        card = model_card(CARD, manifest, knowledge.labels)
        writer.card(card)
    return manifest


def wordings(folder: Path) -> list[Wording]:
    return compile_knowledge(OpenData(folder), english_words())[1]
