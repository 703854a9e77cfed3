import numpy as np
import pytest

from notecoder.errors import UserError
from notecoder.training.evaluation.thoughts import (
    GRIDS,
    REPEATS_BY_SIZE,
    draw_samples,
    run_protocol,
    single_category,
)
from notecoder.training.thoughts.examples import Example

LABELS = np.arange(2000) % 4


def test_samples_have_the_papers_split_and_repeats():
    samples = draw_samples(LABELS, REPEATS_BY_SIZE)
    assert {size: len(drawn) for size, drawn in samples.items()} == {36: 50, 150: 5, 600: 5}
    assert all(np.bincount(LABELS[rows]).tolist() == [2, 20, 3, 11] for rows in samples[36])
    assert all(len(set(rows)) == size for size, drawn in samples.items() for rows in drawn)


def test_records_too_few_for_the_papers_split_are_used_whole():
    assert list(draw_samples(LABELS[:12], REPEATS_BY_SIZE)) == [12]


def test_telling_features_score_perfectly_and_noise_does_not():
    generator = np.random.default_rng(0)

    def represent(texts):
        telling = np.eye(4)[[int(text) for text in texts]]
        return {"telling": telling, "noise": generator.normal(size=telling.shape) / 2}

    results = list(run_protocol(list(map(str, LABELS)), LABELS, represent, {150: 2}))
    assert [r.accuracy for r in results if r.features == "telling"] == [1] * len(GRIDS)
    assert all(r.accuracy < r.majority + 0.05 for r in results if r.features == "noise")


def test_only_thoughts_of_one_category_that_can_be_split_take_part():
    labels = [("labeling", "black_and_white"), ("absolutes",), ("labeling", "mind_reading"), ()]
    labels += [("magnification",), ("minimization",), ("mental_filtering",)]
    examples = [Example(str(number), own) for number, own in enumerate(labels)]
    assert single_category(examples)[0] == ["0", "1", "4", "5"]
    with pytest.raises(UserError, match="two categories"):
        single_category(examples[:4])
