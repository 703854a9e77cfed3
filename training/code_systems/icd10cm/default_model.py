"""Builds the default ICD-10 bundle from the open data."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle, Manifest
from notecoder.runtime.bundle_writer import write_bundle
from notecoder.training.code_systems.icd10cm.coded_notes import CODED_BY_NAME, labelled_notes
from notecoder.training.code_systems.icd10cm.knowledge import compile_knowledge
from notecoder.training.code_systems.icd10cm.open_data import OpenData
from notecoder.training.coding.card import model_card
from notecoder.training.coding.lexicon import Wording
from notecoder.training.coding.recipe import Material, Recipe, build_bundle
from notecoder.training.coding.word_vectors import ENCODER, english_words, pretrained_vectors
from notecoder.training.zagcnn.checkpoint import CheckpointFolder

_CARD = Path(__file__).with_name("card_template.md")
_RATE = 3e-3  # Half of that for a new network.


def build_default_model(
    folder: Path, recipe: Recipe, checkpoints: CheckpointFolder, out: Path
) -> Manifest:
    """No part of ZAGCNN belongs to one label, so it goes on from the ICD-9 model's network."""
    data, start = OpenData(folder), Bundle.open(DEFAULT_MODELS / "coding", "coding")
    knowledge, wordings = compile_knowledge(data, english_words())
    notes = labelled_notes(folder)
    held_out = {note.text for note in notes if note.part == "held_out"}
    filler = [text for text in data.borrowed.filler if text not in held_out]
    vectors = partial(pretrained_vectors, knowledge.vocabulary)
    material = Material(knowledge, wordings, filler, notes, CODED_BY_NAME, vectors, start)
    sources = {"word_vectors": ENCODER, "started_from": start.manifest.version}
    manifest = Manifest(task="coding", name="icd10cm-open", training_data=sources)
    with write_bundle(out, manifest, public=True) as writer:
        build_bundle(material, replace(recipe, learning_rate=_RATE), checkpoints, writer)
        writer.card(model_card(_CARD, manifest, knowledge.labels))
    return manifest


def wordings(folder: Path) -> list[Wording]:
    return compile_knowledge(OpenData(folder), english_words())[1]
