"""The paper's measures, against examples worked by hand."""

import numpy as np
import pytest

from notecoder.coding.labels.space import LabelSpace
from notecoder.training.evaluation import groups
from notecoder.training.evaluation.groups_report import results_tables

# Labels 0-11 are frequent, 12-18 few-shot, and 19-29 unseen.
COUNTS = [6] * 12 + [5] * 6 + [1] + [0] * 11
LABELS = LabelSpace(list(map(str, range(30))), [""] * 30, [[]] * 30, [True] * 30, COUNTS)
RIGHT = [np.array(codes) for codes in ([0, 6, 11, 18, 29], [1, 19])]
POOLS = groups.pools_of(LABELS, np.arange(30), RIGHT)
IN_ORDER = -np.arange(30.0)


@pytest.fixture
def figures():
    return groups.measure_groups([IN_ORDER, IN_ORDER], RIGHT, POOLS, threshold=-1)


def at_5_and_10(figures, group):
    return pytest.approx(figures.recall[group][[4, 9]].tolist())


def test_pools_and_their_notes():
    sizes = [(len(pool.labels), pool.notes) for pool in POOLS.values()]
    assert sizes == [(12, 2), (7, 1), (2, 2), (11, 2), (30, 2)]


def test_recall_is_ranked_within_a_group_and_skips_notes_without_one(figures):
    assert at_5_and_10(figures, groups.FREQUENT) == [(1 / 3 + 1) / 2, (2 / 3 + 1) / 2]
    assert at_5_and_10(figures, groups.FEW_SHOT) == [0, 1]
    assert at_5_and_10(figures, groups.ZERO_SHOT) == [1, 1]
    assert at_5_and_10(figures, groups.ALL_UNSEEN) == [0.5, 0.5]
    assert figures.harmonic_recall(5) == 0
    assert figures.harmonic_recall(10) == pytest.approx(3 / (6 / 5 + 1 + 1))


def test_measures_over_all_codes(figures):
    assert figures.precision_at_10 == pytest.approx((2 / 10 + 1 / 10) / 2)
    # Both notes are given 0 and 1: two hits among four predicted and seven right.
    assert figures.micro_f1 == pytest.approx(2 * 2 / (4 + 7))
    assert figures.macro_f1 == pytest.approx((2 / 3 + 2 / 3) / 7)


def test_a_code_that_is_not_offered_is_not_found_even_in_a_small_pool():
    scores = np.where(np.arange(30) == 29, groups.UNRANKED, IN_ORDER)
    figures = groups.measure_groups([scores, scores], RIGHT, POOLS, threshold=0)
    assert figures.recall[groups.ZERO_SHOT][-1] == 0.5


def test_the_random_row_is_what_random_scores_average():
    right, random = RIGHT * 1000, np.random.default_rng(0)
    pools = groups.pools_of(LABELS, np.arange(30), right)
    drawn = groups.measure_groups(random.random((2000, 30)), right, pools, threshold=0.5)
    expected = groups.random_figures(right, pools)
    for group in pools:
        assert drawn.recall[group] == pytest.approx(expected.recall[group], abs=0.04)
    assert drawn.precision_at_10 == pytest.approx(expected.precision_at_10, abs=0.005)


def test_a_group_with_no_notes_is_not_reported_as_zero():
    right = [np.array([0])]
    pools = groups.pools_of(LABELS, np.arange(30), right)
    tables = results_tables({"M": groups.measure_groups([IN_ORDER], right, pools, 0)}, pools)
    assert "| M          | 1.000 / 1.000 | n/a      | n/a       | n/a        | n/a " in tables
