"""From a site's coded notes to a measured bundle."""

import random
import time
from dataclasses import asdict, dataclass, replace

import torch

from notecoder.code_systems.registry import load_coder
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.rank.network import Network
from notecoder.coding.rank.ranker import Ranker
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import Bundle
from notecoder.runtime.bundle_writer import BundleWriter
from notecoder.training.code_systems.registry import TRAINING_SYSTEMS
from notecoder.training.coding.knowledge import write_knowledge
from notecoder.training.coding.lexicon import Wording
from notecoder.training.coding.listed_notes import listed_notes
from notecoder.training.coding.ranker import fit_ranker, track_record, write_ranker
from notecoder.training.coding.word_vectors import starting_vectors
from notecoder.training.reports import report
from notecoder.training.site.corpus import read_corpus
from notecoder.training.site.knowledge import lexicon_wordings, with_counts, with_wordings
from notecoder.training.site.network import (
    Course,
    train_network,
    with_new_words,
)
from notecoder.training.site.notes import Intake, SiteNote
from notecoder.training.site.ranking import Examiner
from notecoder.training.site.split import split_by_patient
from notecoder.training.site.wordings import find_wordings
from notecoder.training.zagcnn.checkpoint import Checkpoint, CheckpointFolder, fingerprint_of
from notecoder.training.zagcnn.export import export_network, load_network
from notecoder.training.zagcnn.graph import LabelGraph
from notecoder.training.zagcnn.model import Sizes, Zagcnn

_VALIDATION_SHARE, _MOST_VALIDATION_NOTES = 0.15, 1000
# The ranker gains most from a small site's notes, and is sated long before the network is.
_RANKER_SHARE, _MOST_RANKER_NOTES = 2 / 3, 2000
_TUNING_RATE, _SCRATCH_RATE = 5e-4, 1e-3
_LISTED_NOTES, _WRITTEN_NOTES = 300, 150


@dataclass(frozen=True)
class SiteRecipe:
    epochs: float
    seed: int = 0
    sizes: Sizes | None = None  # Given to train from scratch.
    word_vectors: str = "default"

    @property
    def fine_tunes(self) -> bool:
        return self.sizes is None


@dataclass(frozen=True)
class _Parts:
    """The ranker never sees the notes that the network learned from."""

    validation: list[SiteNote]
    ranker: list[SiteNote]
    network: list[SiteNote]

    @classmethod
    def of(cls, notes: list[SiteNote], seed: int) -> "_Parts":
        most = min(_VALIDATION_SHARE * len(notes), _MOST_VALIDATION_NOTES)
        validation, rest = split_by_patient(notes, most, seed)
        most = min(_RANKER_SHARE * len(rest), _MOST_RANKER_NOTES)
        return cls(validation, *split_by_patient(rest, most, seed))


def build_site_bundle(
    intake: Intake,
    start: Bundle,
    recipe: SiteRecipe,
    checkpoints: CheckpointFolder,
    writer: BundleWriter,
) -> None:
    """From scratch, `start` gives only its codes, words, phrases and tables."""
    parts, manifest = _Parts.of(intake.notes, recipe.seed), writer.manifest
    sizes = {name: len(notes) for name, notes in vars(parts).items()}
    report(
        f"Notes, by patient: {sizes['network']:,} for the network, {sizes['ranker']:,} for the "
        f"ranker and {sizes['validation']:,} for validation."
    )
    manifest.settings = asdict(recipe)
    manifest.training_data |= {
        "start": f"{start.manifest.name} {start.manifest.version}",
        "fine_tuned": recipe.fine_tunes,
        "digest": (digest := intake.digest()),
        "notes": sizes,
    }
    coder = load_coder(start, Backend())
    known, start_ranker = coder.knowledge, coder.ranker
    if parts.validation:
        before = Examiner(known, coder.network, intake.kinds)
        (manifest.scores["before"],) = before.scores(parts.validation, [start_ranker])

    origin = fingerprint_of(digest, start.manifest.version, recipe)
    checkpoint = checkpoints.checkpoint("site", origin)
    knowledge, rehearsed = _learn_network(parts, start, known, recipe, checkpoint, writer)
    # The ranker is fitted to, and measured with, the exported files that will be served.
    network = Network.load(writer.seal(), knowledge, Backend())
    examiner = Examiner(knowledge, network, intake.kinds)
    rankers = _rankers(parts, examiner, rehearsed, start_ranker, recipe)
    chosen = next(iter(rankers))
    if parts.validation:
        scores = dict(
            zip(rankers, examiner.scores(parts.validation, [*rankers.values()]), strict=True)
        )
        chosen = max(scores, key=lambda name: scores[name]["micro_f1"])
        manifest.scores["after"] = scores[chosen]
    report(f"Kept the {chosen} ranker.")
    manifest.settings["ranker"] = chosen
    write_ranker(rankers[chosen], knowledge, writer)


def _learn_network(
    parts: _Parts,
    start: Bundle,
    known: Knowledge,
    recipe: SiteRecipe,
    checkpoint: Checkpoint,
    writer: BundleWriter,
) -> tuple[Knowledge, list[Wording]]:
    """Writes all of the bundle but its ranker."""
    started = time.perf_counter()
    corpus = read_corpus(parts.network + parts.ranker, known)
    report(f"Read {len(corpus.notes) / (time.perf_counter() - started):.1f} notes a second.")
    wordings = find_wordings(corpus, known.vocabulary)
    knowledge = with_wordings(known, corpus.vocabulary, wordings)
    every_note = parts.network + parts.ranker + parts.validation
    knowledge = with_counts(knowledge, every_note, parts.network, keep=recipe.fine_tunes)
    new_words = len(knowledge.vocabulary) - len(known.vocabulary)
    report(f"Learned {new_words:,} new words and {len(wordings):,} new wordings.")
    writer.manifest.training_data |= {"new_words": new_words, "new_wordings": len(wordings)}

    torch.manual_seed(recipe.seed)
    if recipe.sizes is None:
        vectors = with_new_words(start.arrays("network")["word_vectors"], knowledge, wordings)
        model = load_network(start, vectors)
    else:
        vectors = starting_vectors(
            recipe.word_vectors, start, knowledge.vocabulary, recipe.sizes.word_width
        )
        model = Zagcnn(torch.tensor(vectors), recipe.sizes)
        model.start_as_word_matcher()
    patients = {note.patient for note in parts.network}
    course = Course(
        replace(corpus, notes=[read for read in corpus.notes if read.note.patient in patients]),
        read_corpus(parts.validation, knowledge, new_words=False).notes,
        lexicon_wordings(knowledge),
        recipe.epochs,
        _TUNING_RATE if recipe.fine_tunes else _SCRATCH_RATE,
        recipe.seed,
    )
    graph = LabelGraph(knowledge.titles, knowledge.network_edges)
    progress = train_network(model, graph, knowledge, course, checkpoint)
    writer.manifest.settings |= {"steps": progress.step, "validation_losses": progress.errors}
    if progress.errors:
        first, least = progress.errors[0], min(progress.errors)
        report(f"Validation loss: {first:.2f} to {least:.2f}. Stopped at step {progress.step:,}.")
    write_knowledge(knowledge, writer)
    export_network(model, graph, knowledge.facts.ranked, writer)
    return knowledge, course.rehearsed


def _rankers(
    parts: _Parts, examiner: Examiner, rehearsed: list[Wording], start: Ranker, recipe: SiteRecipe
) -> dict[str, Ranker]:
    """The first is kept unless another scores better."""
    knowledge, chance = examiner.knowledge, random.Random(recipe.seed)
    fitted = list(examiner.judged(parts.ranker))
    sample = chance.sample(parts.network, min(len(parts.network), _MOST_RANKER_NOTES))
    recorded = list(examiner.judged(sample))
    system = TRAINING_SYSTEMS[knowledge.system.name]
    listed = listed_notes(
        rehearsed, knowledge.labels, system.coded_by_name, _LISTED_NOTES, recipe.seed
    )
    if not recipe.fine_tunes:
        examples = [*fitted, *examiner.examples(listed)]
        return {
            "new": fit_ranker(examples, recorded, knowledge.facts, recipe.seed, start.threshold)
        }
    rankers = {
        "starting": replace(
            start, record=track_record(fitted + recorded, start.inputs, start.record)
        )
    }
    if parts.validation and fitted:
        # Notes that the site never wrote, on which a refit must answer as the start does.
        others = listed + chance.sample(system.labelled_notes(None), _WRITTEN_NOTES)
        examples = [*fitted, *examiner.unjudged(others)]
        rankers["refitted"] = fit_ranker(
            examples, recorded, knowledge.facts, recipe.seed, start.threshold, start
        )
    return rankers
