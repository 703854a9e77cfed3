"""A bundle that release 0.1 wrote. Clinics keep theirs, so never rebuild this one to pass."""

import json
from pathlib import Path

import pytest

from notecoder.runtime.bundle import Bundle
from notecoder.runtime.graphs import Runtime
from notecoder.thoughts.classifier import ThoughtClassifier

STORED = Path(__file__).parents[1] / "stored" / "thoughts-v1"


@pytest.mark.parametrize("runtime", Runtime)
def test_a_format_1_bundle_still_gives_the_scores_that_it_gave(runtime):
    classifier = ThoughtClassifier(Bundle.open(STORED, "thoughts"), runtime)
    for text, errors in json.loads((STORED / "expected.json").read_text()).items():
        # int8 rounding differs a little between processors.
        assert classifier.classify(text).errors == pytest.approx(errors, abs=0.01)
