"""Builds the default coding bundle from the open data."""

from functools import partial
from pathlib import Path
from string import Template

from notecoder.coding.labels.space import LabelSpace
from notecoder.runtime.bundle import Manifest
from notecoder.runtime.bundle_writer import write_bundle
from notecoder.training.code_systems.icd9cm.coded_notes import CODED_BY_NAME, labelled_notes
from notecoder.training.code_systems.icd9cm.knowledge import compile_knowledge
from notecoder.training.code_systems.icd9cm.open_data import OpenData
from notecoder.training.coding.lexicon import Wording
from notecoder.training.coding.recipe import Material, Recipe, build_bundle
from notecoder.training.coding.word_vectors import ENCODER, english_words, pretrained_vectors
from notecoder.training.zagcnn.checkpoint import CheckpointFolder

_CARD = Path(__file__).with_name("card_template.md")
_CARD_COLUMNS = ("notes", "recall_at_10", "micro_f1", "precision", "recall", "calibration_error")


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
        card = model_card(manifest, knowledge.labels)
        writer.card(card)
    return manifest


def wordings(folder: Path) -> list[Wording]:
    return compile_knowledge(OpenData(folder), english_words())[1]


def model_card(manifest: Manifest, labels: LabelSpace) -> str:
    groups = [labels.group(leaf) for leaf in labels.billable_labels]
    rows = (
        f"| {kind} | " + " | ".join(str(scores[column]) for column in _CARD_COLUMNS) + " |"
        for kind, scores in manifest.scores.items()
    )
    return Template(_CARD.read_text(encoding="utf-8")).substitute(
        name=manifest.name,
        version=manifest.version,
        codes=f"{len(groups):,}",
        scores="\n".join(rows),
        phrases=f"{manifest.training_data['phrases']:,}",
        **{group: f"{groups.count(group):,}" for group in set(groups)},
        **{part: f"{count:,}" for part, count in manifest.training_data["notes"].items()},
    )
