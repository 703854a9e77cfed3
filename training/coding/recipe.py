"""From compiled knowledge and labelled notes to a measured bundle."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch

from app.arrays import Floats
from app.coding.analysis import analyse
from app.coding.coder import Coder, worked_sheet
from app.coding.encounter import Encounter
from app.coding.knowledge import Knowledge
from app.coding.network import Network
from app.runtime.backend import Backend
from app.runtime.bundle import BundleWriter
from training.coding.knowledge import write_knowledge
from training.coding.labelled_notes import LabelledNote
from training.coding.lexicon import Wording
from training.coding.listed_notes import listed_notes
from training.coding.ranker import example_of, fit_ranker
from training.coding.real_notes import RealNotes
from training.coding.synthetic import SyntheticNotes, filler_terms
from training.evaluation.coding import Outcome, measure, outcome_of
from training.reports import track
from training.zagcnn.checkpoint import Checkpoint, fingerprint_of
from training.zagcnn.export import export_network
from training.zagcnn.graph import LabelGraph
from training.zagcnn.model import Sizes, Zagcnn
from training.zagcnn.trainer import Schedule, train


@dataclass(frozen=True)
class Recipe:
    sizes: Sizes
    steps: int
    tuning_steps: int
    seed: int = 0
    synthetic_notes_a_step: int = 128
    real_notes_a_step: int = 16
    learning_rate: float = 6e-3
    tuning_rate: float = 7e-4
    listed_notes: int = 300


@dataclass(frozen=True)
class Material:
    knowledge: Knowledge
    wordings: list[Wording]
    filler: list[str]
    notes: list[LabelledNote]
    word_vectors: Callable[[int], Floats]  # By width. Slow, and not needed to resume.

    def part(self, name: str) -> list[LabelledNote]:
        return [note for note in self.notes if note.part == name]


def train_network(
    material: Material, recipe: Recipe, checkpoints: Path
) -> tuple[Zagcnn, LabelGraph]:
    """First on synthetic notes, then on labelled ones with synthetic ones kept in the mix."""
    knowledge, width = material.knowledge, recipe.sizes.word_width
    labels, vocabulary = knowledge.labels, knowledge.vocabulary
    graph = LabelGraph(knowledge.titles, labels.edges)
    filler = filler_terms(map(knowledge.reader.read, track(material.filler, "Filler")))
    synthetic = SyntheticNotes(material.wordings, labels, vocabulary, knowledge.lexicon, filler)
    real = RealNotes(material.part("network"), knowledge)

    first, second = checkpoints / "phrases.pt", checkpoints / "notes.pt"
    vectors = np.zeros((len(vocabulary), width)) if first.exists() else material.word_vectors(width)
    torch.manual_seed(recipe.seed)
    model = Zagcnn(torch.tensor(vectors, dtype=torch.float32), recipe.sizes)
    model.start_as_word_matcher()
    size = recipe.synthetic_notes_a_step
    schedule = Schedule("Learning phrases", recipe.steps, recipe.learning_rate, recipe.seed)
    origin = fingerprint_of(vocabulary.terms, material.wordings, recipe.sizes, size, schedule)
    train(
        model,
        graph,
        lambda random: [synthetic.batch(random, size)],
        schedule,
        Checkpoint(first, origin),
    )
    schedule = Schedule("Learning notes", recipe.tuning_steps, recipe.tuning_rate, recipe.seed + 1)
    train(
        model,
        graph,
        lambda random: [
            synthetic.batch(random, size // 2),
            real.batch(random, recipe.real_notes_a_step),
        ],
        schedule,
        Checkpoint(
            second,
            fingerprint_of(origin, material.part("network"), recipe.real_notes_a_step, schedule),
        ),
    )
    return model, graph


def build_bundle(
    material: Material, recipe: Recipe, checkpoints: Path, writer: BundleWriter
) -> None:
    knowledge = material.knowledge
    model, graph = train_network(material, recipe, checkpoints)
    writer.manifest.settings = asdict(recipe)
    write_knowledge(knowledge, writer)
    export_network(model, graph, knowledge.facts.ranked, writer)
    # The ranker is fitted to, and measured with, the exported files that will be served.
    network = Network.load(writer.seal(), knowledge, Backend())
    listed = listed_notes(material.wordings, knowledge.labels, recipe.listed_notes, recipe.seed)
    fitted, recorded = (
        [example_of(note, knowledge, network) for note in track(notes, "Ranking")]
        for notes in (material.part("ranker") + listed, material.part("network"))
    )
    writer.arrays("ranker", fit_ranker(fitted, recorded, knowledge.facts, recipe.seed).arrays())
    writer.manifest.scores = _held_out_scores(Coder(writer.seal(), Backend()), material)
    writer.manifest.training_data |= {
        "phrases": len(knowledge.lexicon.label),
        "notes": {name: len(material.part(name)) for name in ("network", "ranker", "held_out")},
    }


def _held_out_scores(coder: Coder, material: Material) -> dict[str, dict[str, float]]:
    by_kind: dict[str, list[Outcome]] = {"all": []}
    for note in material.part("held_out"):
        analysis = analyse(note.text, Encounter(note.setting), coder.knowledge, coder.network)
        sheet = worked_sheet(analysis, coder.ranker, coder.knowledge)
        for kind in ("all", note.kind):
            by_kind.setdefault(kind, []).append(outcome_of(sheet, [{code} for code in note.codes]))
    return {kind: measure(outcomes) for kind, outcomes in by_kind.items()}
