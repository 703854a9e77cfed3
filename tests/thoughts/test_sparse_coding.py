import numpy as np
import pytest
import torch
from scipy.optimize import minimize

from notecoder.training.thoughts import gaussian
from notecoder.training.thoughts.poisson import PoissonCoder, learn_poisson_coder


@pytest.fixture(scope="module")
def counts():
    """600 texts over 40 words, each drawn from one of five topics."""
    generator = np.random.default_rng(0)
    topics = generator.dirichlet(np.full(40, 0.1), size=5)
    return generator.poisson(8 * topics[generator.integers(5, size=600)]).astype(np.float32)


def minimum_by_lbfgs(coder: PoissonCoder, counts):
    """Codes as a difference of two non-negative parts, which makes the L1 penalty smooth."""
    atoms, background = coder.atoms.double().numpy(), coder.background.double().numpy()

    def objective(parts):
        log_rates = np.subtract(*np.split(parts, 2)) @ atoms + background
        return (np.exp(log_rates) - counts * log_rates).sum() + coder.penalty * parts.sum()

    size = 2 * len(atoms)
    best = minimize(
        objective, np.zeros(size), method="L-BFGS-B", bounds=[(0, 50)] * size, tol=1e-12
    )
    return best.fun, np.subtract(*np.split(best.x, 2))


@pytest.mark.parametrize("row", range(5))
def test_the_poisson_solver_finds_the_minimum_that_a_general_optimiser_finds(counts, row):
    coder = learn_poisson_coder(counts, 8)
    coder.steps = 2000
    text = torch.tensor(counts[row : row + 1])
    least, codes = minimum_by_lbfgs(coder, counts[row])
    assert coder.objective(text, coder(text)).item() == pytest.approx(least, abs=1e-3)
    assert coder(text)[0].numpy() == pytest.approx(codes, abs=0.02)


def test_poisson_codes_stay_finite_for_empty_and_enormous_counts(counts):
    extreme = np.zeros((2, 40), np.float32)
    extreme[1, 0] = 5000
    assert np.isfinite(learn_poisson_coder(counts, 8).encode(extreme)).all()


def test_a_larger_penalty_gives_sparser_codes(counts):
    coder = learn_poisson_coder(counts, 20)
    used = np.count_nonzero(coder.encode(counts))
    coder.penalty = 1.5
    assert 0 < np.count_nonzero(coder.encode(counts)) < used / 2


def test_poisson_dictionary_learning_lowers_its_objective_within_the_unit_ball(counts):
    coders = [learn_poisson_coder(counts, 8, epochs) for epochs in (0, 1, 6)]
    data = torch.tensor(counts)
    start, early, late = (coder.objective(data, coder(data)).mean() for coder in coders)
    assert late < early < start
    assert coders[-1].atoms.float().norm(dim=1).max() <= 1.001


def test_gaussian_dictionary_learning_lowers_its_objective_within_the_unit_ball(counts):
    vectors = gaussian.tf_idf(counts, gaussian.inverse_document_frequency(counts))
    coders = [gaussian.learn_gaussian_coder(vectors, 12, epochs) for epochs in (1, 10)]
    early, late = (coder.objective(vectors, coder.encode(vectors)).mean() for coder in coders)
    assert late < early
    assert np.linalg.norm(coders[-1].atoms, axis=1).max() <= 1.001


def test_gaussian_codes_on_an_orthonormal_dictionary_are_equation_fives_soft_threshold():
    codes = gaussian.GaussianCoder(np.eye(3)).encode(np.array([[0.8, -0.6, 0.01]]))
    shrink = gaussian.PENALTY / 2
    assert codes[0] == pytest.approx([0.8 - shrink, -0.6 + shrink, 0])


def test_a_word_in_every_text_has_no_tf_idf_weight():
    counts = np.array([[3, 1], [2, 0]], np.float32)
    vectors = gaussian.tf_idf(counts, gaussian.inverse_document_frequency(counts))
    assert vectors.tolist() == [[0, 1], [0, 0]]
