import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notecoder.thoughts.taxonomy import OUTPUTS
from notecoder.thoughts.verdict import reconciled


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.floats(0, 1), min_size=len(OUTPUTS), max_size=len(OUTPUTS)), st.floats(0.05, 0.95)
)
def test_no_scores_contradict_one_another(raw, distorted_from):
    *errors, any_error = reconciled(np.array([raw]), distorted_from)[0]
    assert 0 <= min(errors) <= max(errors) <= any_error <= 1
    assert (any_error >= 0.5) == (max(errors) >= 0.5)
    in_order = np.array(errors)[np.argsort(-np.array(raw[:-1]), kind="stable")]
    assert (np.diff(in_order) <= 0).all()


def test_scores_that_agree_are_left_alone():
    raw = np.array([[0.8, 0.6, *[0.1] * 9, 0.9], [0.2, *[0.1] * 10, 0.3]])
    assert reconciled(raw) == pytest.approx(raw)


def test_a_bundles_own_bar_becomes_an_even_chance():
    assert reconciled(np.full((1, len(OUTPUTS)), 0.75), 0.75)[0, -1] == 0.5
