import pytest

from notecoder.training.evaluation.coding import Outcome, measure


def test_a_worked_example():
    eleventh = [(f"wrong {place}", 0.05) for place in range(9)]
    outcomes = [
        Outcome([("a", 0.95), ("x", 0.55), ("c", 0.05)], [{"a", "b"}, {"c"}], 0.4, 0.2, False),
        Outcome([("d", 0.95), *eleventh, ("e", 0.01)], [{"d"}, {"e"}, {"f"}], 0.4, 0.7, True),
    ]
    assert measure(outcomes) == pytest.approx(
        {
            "notes": 2,
            "recall_at_10": (1 + 1 / 3) / 2,
            "precision": 2 / 3,
            "recall": 2 / 5,
            "micro_f1": 0.5,
            "calibration_error": (0.1 + 0.55 + 0.5) / 13,
            "listed": 4 / 5,
            "few_zero_shot_auc": 1,
        },
        abs=1e-3,
    )
