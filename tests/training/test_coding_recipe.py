"""The whole recipe, on a world of eight codes."""

import numpy as np

from notecoder.code_systems.registry import CODE_SYSTEMS, load_coder
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.space import LabelSpace
from notecoder.coding.labels.tables import CodeTables
from notecoder.coding.labels.titles import title_terms
from notecoder.coding.match.lexicon import Source
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import Bundle, Manifest
from notecoder.runtime.bundle_writer import write_bundle
from notecoder.training.code_systems.icd9cm.default_model import CARD
from notecoder.training.code_systems.icd9cm.label_facts import compile_facts
from notecoder.training.coding.card import model_card
from notecoder.training.coding.labelled_notes import LabelledNote
from notecoder.training.coding.lexicon import Phrase, compile_lexicon, compile_wordings
from notecoder.training.coding.recipe import Material, Recipe, build_bundle
from notecoder.training.coding.usage import Discharge
from notecoder.training.zagcnn.checkpoint import CheckpointFolder
from notecoder.training.zagcnn.model import Sizes

NAMES = {
    "274.9": "gout",
    "274.11": "urate nephrolithiasis",
    "493.90": "asthma",
    "493.81": "exercise bronchospasm",
    "272.7": "Fabry lipidosis",
    "486": "pneumonia",
    "487.1": "influenza",
    "47.09": "appendectomy",
}
FILLER = ["Seen on the ward this morning, and doing well. Eating lunch."] * 6


def tiny_material():
    random, codes = np.random.default_rng(0), list(NAMES)
    labels = LabelSpace(
        ["001-999", *codes],
        ["Conditions", *NAMES.values()],
        [[], *[[0]] * 8],
        [False, *[True] * 8],
        [0, 9, 2, 9, 9, 0, 9, 9, 9],
    )
    phrases = [Phrase(name, code, Source.CLINICIAN) for code, name in NAMES.items()]
    wordings, vocabulary = compile_wordings(phrases, labels, FILLER, {}, [])
    tables = CodeTables({}, {}, {}, {}, {}, {}, {})
    discharges = [Discharge(50, random.choice(codes, 3, replace=False).tolist()) for _ in range(40)]
    facts = compile_facts(labels, tables, discharges)
    knowledge = Knowledge(
        CODE_SYSTEMS["icd9cm"],
        "v32",
        labels,
        tables,
        vocabulary,
        compile_lexicon(wordings, labels, facts.category, vocabulary),
        facts,
        title_terms(labels.titles, vocabulary),
    )
    notes = [
        LabelledNote(
            f"Day {day}. Has {NAMES[a]}. {NAMES[b]}. No {NAMES[c]}.", "inpatient", [a, b], "short"
        )
        for day, (a, b, c) in enumerate(discharge.codes for discharge in discharges)
    ]
    return Material(
        knowledge,
        wordings,
        FILLER,
        notes,
        NAMES,
        lambda width: random.normal(size=(len(vocabulary), width)),
    )


def train_tiny(folder, checkpoints):
    recipe = Recipe(Sizes(8, 8, 3, 4, 0), 30, 5, synthetic_notes_a_step=4, real_notes_a_step=2)
    material = tiny_material()
    with write_bundle(folder, Manifest(task="coding", name="tiny")) as writer:
        build_bundle(material, recipe, CheckpointFolder(checkpoints), writer)
    return material


def recommended(folder):
    coded = load_coder(Bundle.open(folder, "coding"), Backend()).code(
        "Has gout. Fabry lipidosis. No asthma."
    )
    return [
        [s.code for s in found if s.recommended] for found in (coded.frequent, coded.few_zero_shot)
    ]


def test_training_gives_a_measured_bundle_that_codes(tmp_path):
    material = train_tiny(tmp_path / "bundle", tmp_path / "checkpoints")
    assert recommended(tmp_path / "bundle") == [["274.9"], ["272.7"]]
    manifest = Bundle.open(tmp_path / "bundle", "coding").manifest
    assert manifest.scores["all"]["notes"] == len(material.part("held_out"))
    assert manifest.scores["all"]["micro_f1"] > 0.9
    assert "6 frequent, 1 few-shot and 1 zero-shot" in model_card(
        CARD, manifest, material.knowledge.labels
    )
