import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

from app.errors import UserError
from training.zagcnn.trainer import Batch, Schedule, batch_loss, train

SCHEDULE = Schedule("Test", steps=60, learning_rate=0.05, seed=3, checkpoint_every=20)
STORED = Path(__file__).parents[1] / "stored" / "checkpoint-v1.pt"


def batches(graph, stop_after=None):
    """Each note is one label's title."""
    made = []

    def make(random):
        if len(made) == stop_after:
            raise KeyboardInterrupt
        made.append(right := random.integers(10, size=8))
        return [
            Batch(graph.titles[right], np.tile(np.arange(10), (8, 1)), np.eye(10, dtype="f")[right])
        ]

    return make, made


def loss_of(model, graph):
    return batch_loss(model.cpu(), graph, batches(graph)[0](np.random.default_rng(0))[0]).item()


def test_training_lowers_the_loss(new_model, graph, tmp_path):
    model = new_model()
    train(model, graph, batches(graph)[0], SCHEDULE, tmp_path / "c.pt", "data")
    assert loss_of(model, graph) < 0.5 * loss_of(new_model(), graph)


@pytest.mark.skipif(torch.cuda.is_available(), reason="CUDA sums in no fixed order")
def test_a_resumed_run_ends_where_an_unbroken_one_does(new_model, graph, tmp_path):
    unbroken, resumed = new_model(), new_model()
    train(unbroken, graph, batches(graph)[0], SCHEDULE, tmp_path / "a.pt", "data")
    with pytest.raises(KeyboardInterrupt):
        train(new_model(), graph, batches(graph, 45)[0], SCHEDULE, tmp_path / "b.pt", "data")
    make, made = batches(graph)
    train(resumed, graph, make, SCHEDULE, tmp_path / "b.pt", "data")
    assert len(made) == 20
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict())


def test_a_format_1_checkpoint_resumes(new_model, graph, tmp_path):
    model, (make, made) = new_model(), batches(graph)
    train(model, graph, make, SCHEDULE, Path(shutil.copy(STORED, tmp_path)), "data")
    assert len(made) == 20
    assert loss_of(model, graph) < 0.5 * loss_of(new_model(), graph)


@pytest.mark.parametrize(("kept", "cause"), [(None, "other data or settings"), (500, "damaged")])
def test_a_wrong_checkpoint_is_refused(new_model, graph, tmp_path, kept, cause):
    (tmp_path / "c.pt").write_bytes(STORED.read_bytes()[:kept])
    with pytest.raises(UserError, match=cause):
        train(new_model(), graph, batches(graph)[0], SCHEDULE, tmp_path / "c.pt", "other")
