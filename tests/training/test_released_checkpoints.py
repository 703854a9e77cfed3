"""Checkpoints that release 0.1.0 wrote, at the end of these same runs from stored/coding-v1.

Their fingerprints hash the repr of several classes, so renaming one or a field would strand them.
"""

import shutil
from pathlib import Path

import pytest
import torch

from notecoder.code_systems.registry import load_knowledge
from notecoder.runtime.bundle import Bundle
from notecoder.training.coding.labelled_notes import LabelledNote
from notecoder.training.coding.recipe import Material, Recipe, train_network
from notecoder.training.site.knowledge import lexicon_wordings
from notecoder.training.zagcnn.checkpoint import CheckpointFolder
from notecoder.training.zagcnn.model import Sizes
from tests.site.tables import notecoder, shorthand_rows, write_csv

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture
def checkpoints(tmp_path):
    return shutil.copytree(STORED / "checkpoints-v2", tmp_path / "checkpoints")


def test_the_open_data_recipe_resumes(checkpoints):
    knowledge = load_knowledge(Bundle.open(STORED / "coding-v1", "coding"))
    notes = [
        LabelledNote(f"Day {day}. Gout.", "inpatient", ["274.9"], "short") for day in range(20)
    ]
    material = Material(knowledge, lexicon_wordings(knowledge), ["Doing well."], notes, (), None)
    recipe = Recipe(Sizes(4, 4, 3, 2, 0), 3, 2, synthetic_notes_a_step=4, real_notes_a_step=2)
    model, _ = train_network(material, recipe, CheckpointFolder(checkpoints))
    torch.testing.assert_close(
        model.cpu().state_dict(), torch.load(checkpoints / "notes.pt")["model"]
    )


def test_site_training_resumes(checkpoints, tmp_path):
    notes, out = write_csv(tmp_path / "notes.csv", shorthand_rows(24)), tmp_path / "model"
    start = STORED / "coding-v1"
    notecoder(
        "train coding --epochs 0.3", notes=notes, init=start, out=out, checkpoints=checkpoints
    )
    losses = Bundle.open(out, "coding").manifest.settings["validation_losses"]
    assert losses == torch.load(STORED / "checkpoints-v2" / "site.pt")["errors"]
