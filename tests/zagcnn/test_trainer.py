import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from notecoder.errors import UserError
from notecoder.training.zagcnn.checkpoint import Checkpoint
from notecoder.training.zagcnn.trainer import Batch, EarlyStop, Schedule, batch_loss, train

SCHEDULE = Schedule("Test", steps=60, learning_rate=0.05, seed=3, checkpoint_every=20)
STORED = Path(__file__).parents[1] / "stored"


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


def scripted(errors):
    return EarlyStop(iter(errors).__next__, patience=2)


def test_training_lowers_the_loss(new_model, graph, tmp_path):
    model = new_model()
    train(model, graph, batches(graph)[0], SCHEDULE, Checkpoint(tmp_path / "c.pt", "data"))
    assert loss_of(model, graph) < 0.5 * loss_of(new_model(), graph)


@pytest.mark.skipif(torch.cuda.is_available(), reason="CUDA sums in no fixed order")
def test_a_resumed_run_ends_where_an_unbroken_one_does(new_model, graph, tmp_path):
    unbroken, resumed = new_model(), new_model()
    train(unbroken, graph, batches(graph)[0], SCHEDULE, Checkpoint(tmp_path / "a.pt", "data"))
    with pytest.raises(KeyboardInterrupt):
        train(
            new_model(),
            graph,
            batches(graph, 45)[0],
            SCHEDULE,
            Checkpoint(tmp_path / "b.pt", "data"),
        )
    make, made = batches(graph)
    train(resumed, graph, make, SCHEDULE, Checkpoint(tmp_path / "b.pt", "data"))
    assert len(made) == 20
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict())


def test_a_stored_checkpoint_resumes(new_model, graph, tmp_path):
    model, (make, made) = new_model(), batches(graph)
    train(
        model,
        graph,
        make,
        SCHEDULE,
        Checkpoint(Path(shutil.copy(STORED / "checkpoint-v2.pt", tmp_path)), "data"),
        scripted([1]),
    )
    assert len(made) == 20
    assert loss_of(model, graph) < 0.5 * loss_of(new_model(), graph)


@pytest.mark.parametrize(("kept", "cause"), [(None, "other data or settings"), (500, "damaged")])
def test_a_wrong_checkpoint_is_refused(new_model, graph, tmp_path, kept, cause):
    (tmp_path / "c.pt").write_bytes((STORED / "checkpoint-v2.pt").read_bytes()[:kept])
    with pytest.raises(UserError, match=cause):
        train(
            new_model(), graph, batches(graph)[0], SCHEDULE, Checkpoint(tmp_path / "c.pt", "other")
        )


def test_it_stops_early_with_the_best_weights_even_across_a_resume(new_model, graph, tmp_path):
    schedule, checkpoint = replace(SCHEDULE, steps=200), Checkpoint(tmp_path / "c.pt", "data")
    best = new_model()
    with pytest.raises(KeyboardInterrupt):
        train(best, graph, batches(graph, 20)[0], schedule, checkpoint, scripted([5, 3]))
    model = new_model()
    progress = train(model, graph, batches(graph)[0], schedule, checkpoint, scripted([4, 3, 0]))
    assert (progress.step, progress.errors) == (60, [5, 3, 4, 3])
    torch.testing.assert_close(model.state_dict(), best.state_dict())
