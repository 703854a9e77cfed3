import gzip
import random
from pathlib import Path

import numpy as np
import pytest
import torch
from joblib import parallel_config
from scipy import sparse

from notecoder.code_systems.registry import load_knowledge
from notecoder.coding.match.vocabulary import Vocabulary
from notecoder.errors import UserError
from notecoder.runtime.bundle import Bundle
from notecoder.training.coding.word_vectors import starting_vectors
from notecoder.training.comparison.linear import eszsl_map, fit_logistic
from notecoder.training.comparison.networks import Acnn, Cnn
from notecoder.training.comparison.neural import Settings
from notecoder.training.comparison.run import compare
from notecoder.training.comparison.task import build_task, hold_out_codes
from notecoder.training.evaluation.groups import ALL_CODES, ZERO_SHOT
from notecoder.training.site.notes import read_coded_table
from notecoder.training.zagcnn.checkpoint import CheckpointFolder
from notecoder.training.zagcnn.model import Sizes
from tests.site.tables import notecoder, write_csv

SEEN = {"274.9": "gout", "493.90": "asthma", "486": "pneumonia", "487.1": "influenza"}
SIZES = Sizes(16, 16, 3, 4, 0)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    chance = random.Random(0)
    codes = [chance.choice(list(SEEN)) for _ in range(150)]
    rows = [[f"Doing well. Has {SEEN[code]}.", code, n // 2] for n, code in enumerate(codes)]
    rows += [["Has Fabry lipidosis.", "272.7", n] for n in range(6)]
    return write_csv(tmp_path_factory.mktemp("comparison") / "notes.csv", rows)


@pytest.fixture(scope="module")
def task(table):
    knowledge = load_knowledge(
        Bundle.open(Path(__file__).parents[1] / "stored/coding-v1", "coding")
    )
    notes = read_coded_table(table, knowledge, "inpatient").notes
    test, rest, held_out = hold_out_codes([], notes, 1, seed=0)
    assert not {note.patient for note in test} & {note.patient for note in rest}
    return build_task(test, rest, held_out, {"diagnosis"}, knowledge, seed=0)


def test_a_held_out_code_is_in_the_test_notes_alone(task):
    assert task.held_out.tolist() == [task.knowledge.labels.index["272.7"]]
    having = [
        sum(task.held_out[0] in right for right in part.right)
        for part in (task.train, task.validation, task.test)
    ]
    assert having == [0, 0, 6]


@pytest.mark.parametrize("name", ["logistic", "cnn", "acnn", "eszsl", "zacnn", "zagcnn"])
def test_each_model_learns_and_only_some_offer_unseen_codes(task, name, tmp_path, monkeypatch):
    # Among eight codes every model's R@10 is perfect from the start, and would stop it there.
    errors = iter(range(0, -1000, -1))
    monkeypatch.setattr(type(task), "validation_error", lambda *_: next(errors))
    vectors = starting_vectors("random", None, task.knowledge.vocabulary, SIZES.word_width)
    results, _ = compare(
        [name], task, Settings(SIZES, vectors, 30, 0), CheckpointFolder(tmp_path), "notes"
    )
    _, figures = results.values()
    assert figures.recall["Frequent"][0] == pytest.approx(1)
    assert (ZERO_SHOT in figures.recall) == (name in ("eszsl", "zacnn", "zagcnn"))
    assert figures.recall[ALL_CODES][-1] == pytest.approx(
        1 if ZERO_SHOT in figures.recall else 2 / 3
    )


@pytest.mark.parametrize("network", [Cnn, Acnn])
def test_padding_changes_no_score(network):
    torch.manual_seed(0)
    model, labels = network(torch.randn(9, 16), SIZES, torch.rand(5)), np.arange(5)
    alone, padded = (model.scorer(labels, None)(np.array([n])) for n in ([3, 4], [3, 4, 0, 0, 0]))
    torch.testing.assert_close(alone, padded)


def test_eszsl_matches_its_closed_form():
    random = np.random.default_rng(0)
    x, y, s = random.random((20, 6)), random.random((20, 4)).round(), random.random((4, 3))
    expected = np.linalg.inv(x.T @ x + 2 * np.eye(6)) @ x.T @ y @ s
    assert eszsl_map(sparse.csr_matrix(x), sparse.csc_matrix(y), s, 2) == pytest.approx(
        expected, abs=1e-3
    )


def test_the_command_prints_a_row_for_each_model(table, tmp_path):
    plot = tmp_path / "recall.png"
    result = notecoder(
        "evaluate coding --model CNN --model eszsl --epochs 1 --sample-labels 2",
        notes=table,
        plot=plot,
    )
    names = [line.split("|")[1].strip() for line in result.stdout.split("\n\n")[1].splitlines()[2:]]
    assert names == ["Random", "CNN", "ESZSL"]
    assert list(tmp_path.iterdir()) == [plot]


def test_pretrained_vectors_are_read_by_word(tmp_path):
    vocabulary = Vocabulary({"gout": 2, "podagra": 3, "asthma": 4, "rare": 5}, {}, {}, {}, [])
    path = tmp_path / "vectors.txt.gz"
    path.write_bytes(
        gzip.compress(b"4 2\r\nGout 1 0\r\npodagra 1 0\r\nasthma -2 0\r\ngout 0 9\r\n")
    )
    vectors = starting_vectors(str(path), None, vocabulary, 3)
    assert vectors[:5].tolist() == [[0, 0, 0], [0, 0, 0], [4, 0, 0], [4, 0, 0], [-4, 0, 0]]
    assert np.linalg.norm(vectors[5]) == pytest.approx(4)
    path.write_bytes(gzip.compress(b"1 2\ngout \x80\xff\x00"))
    with pytest.raises(UserError, match="binary word2vec"):
        starting_vectors(str(path), None, vocabulary, 3)


def test_logistic_regression_fits_a_matrix_that_its_workers_share_read_only(task):
    with parallel_config(max_nbytes=0):
        scores = next(fit_logistic(task)(task.train.texts))
    assert scores.argmax() in task.train.right[0]
