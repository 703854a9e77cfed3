"""From compiled knowledge and labelled notes to a measured bundle."""

from collections.abc import Callable, Container
from dataclasses import asdict, dataclass

import numpy as np
import torch

from notecoder.arrays import Floats
from notecoder.code_systems.registry import load_coder
from notecoder.coding.analysis import analyse
from notecoder.coding.coder import Coder, finished_worksheet
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.rank.network import Network
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import Bundle
from notecoder.runtime.bundle_writer import BundleWriter
from notecoder.training.coding.knowledge import write_knowledge
from notecoder.training.coding.labelled_notes import LabelledNote
from notecoder.training.coding.lexicon import Wording
from notecoder.training.coding.listed_notes import listed_notes
from notecoder.training.coding.ranker import DEFAULT_THRESHOLD, example_of, fit_ranker, write_ranker
from notecoder.training.coding.real_notes import RealNotes
from notecoder.training.coding.synthetic import SyntheticNotes, filler_terms
from notecoder.training.coding.word_vectors import carried_over
from notecoder.training.evaluation.coding import Outcome, measure, outcome_of
from notecoder.training.reports import track
from notecoder.training.zagcnn.checkpoint import CheckpointFolder, fingerprint_of
from notecoder.training.zagcnn.export import export_network, load_network
from notecoder.training.zagcnn.graph import LabelGraph
from notecoder.training.zagcnn.model import Sizes, Zagcnn
from notecoder.training.zagcnn.trainer import Schedule, train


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
    coded_by_name: Container[str]  # The codes that a bare list of diagnoses may hold.
    word_vectors: Callable[[int], Floats]  # By width. Slow, and not needed to resume.
    start: Bundle | None = None  # Another system's, whose network this one goes on from.

    def part(self, name: str) -> list[LabelledNote]:
        return [note for note in self.notes if note.part == name]


def train_network(
    material: Material, recipe: Recipe, checkpoints: CheckpointFolder
) -> tuple[Zagcnn, LabelGraph]:
    """First on synthetic notes, then on labelled ones with synthetic ones kept in the mix."""
    knowledge, width = material.knowledge, recipe.sizes.word_width
    vocabulary = knowledge.vocabulary
    graph = LabelGraph(knowledge.titles, knowledge.network_edges)
    filler = filler_terms(map(knowledge.phrase_finder.find, track(material.filler, "Filler")))
    taught = [wording for wording in material.wordings if not wording.is_held_out]
    synthetic = SyntheticNotes(taught, knowledge, filler)
    real = RealNotes(material.part("network"), knowledge)

    size = recipe.synthetic_notes_a_step
    schedule = Schedule("Learning phrases", recipe.steps, recipe.learning_rate, recipe.seed)
    origin = fingerprint_of(vocabulary.terms, material.wordings, recipe.sizes, size, schedule)
    first = checkpoints.checkpoint("phrases", origin)
    resuming = first.path.exists()
    vectors = np.zeros((len(vocabulary), width)) if resuming else material.word_vectors(width)
    torch.manual_seed(recipe.seed)
    model = Zagcnn(torch.tensor(vectors, dtype=torch.float32), recipe.sizes)
    model.start_as_word_matcher()
    if material.start and material.start.manifest.settings["sizes"] == asdict(recipe.sizes):
        model = load_network(material.start, carried_over(material.start, vocabulary, vectors))
    train(model, graph, lambda random: [synthetic.batch(random, size)], schedule, first)
    schedule = Schedule("Learning notes", recipe.tuning_steps, recipe.tuning_rate, recipe.seed + 1)
    train(
        model,
        graph,
        lambda random: [
            synthetic.batch(random, size // 2),
            real.batch(random, recipe.real_notes_a_step),
        ],
        schedule,
        checkpoints.checkpoint(
            "notes",
            fingerprint_of(origin, material.part("network"), recipe.real_notes_a_step, schedule),
        ),
    )
    return model, graph


def build_bundle(
    material: Material, recipe: Recipe, checkpoints: CheckpointFolder, writer: BundleWriter
) -> None:
    knowledge = material.knowledge
    model, graph = train_network(material, recipe, checkpoints)
    writer.manifest.settings = asdict(recipe)
    write_knowledge(knowledge, writer)
    export_network(model, graph, knowledge.facts.ranked, writer)
    add_ranker(material, recipe, writer)


def add_ranker(material: Material, recipe: Recipe, writer: BundleWriter) -> None:
    """It is fitted to, and measured with, the exported files that will be served."""
    knowledge = material.knowledge
    network = Network.load(writer.seal(), knowledge, Backend())
    listed = listed_notes(
        material.wordings,
        knowledge.labels,
        material.coded_by_name,
        recipe.listed_notes,
        recipe.seed,
    )
    fitted, recorded = (
        [example_of(note, knowledge, network) for note in track(notes, "Ranking")]
        for notes in (material.part("ranker") + listed, material.part("network"))
    )
    ranker = fit_ranker(fitted, recorded, knowledge.facts, recipe.seed, DEFAULT_THRESHOLD)
    write_ranker(ranker, knowledge, writer)
    writer.manifest.scores = _held_out_scores(load_coder(writer.seal(), Backend()), material)
    writer.manifest.training_data |= {
        "phrases": len(knowledge.lexicon.label),
        "notes": {name: len(material.part(name)) for name in ("network", "ranker", "held_out")},
    }


def _held_out_scores(coder: Coder, material: Material) -> dict[str, dict[str, float]]:
    by_kind: dict[str, list[Outcome]] = {"all": []}
    for note in material.part("held_out"):
        analysis = analyse(note.text, note.encounter, coder.knowledge, coder.network)
        sheet = finished_worksheet(analysis, coder.ranker, coder.knowledge)
        for kind in ("all", note.kind):
            by_kind.setdefault(kind, []).append(outcome_of(sheet, [{code} for code in note.codes]))
    return {kind: measure(outcomes) for kind, outcomes in by_kind.items()}
