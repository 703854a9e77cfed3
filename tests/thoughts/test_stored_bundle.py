"""Bundles as releases wrote them. Clinics keep theirs, so never rebuild these to pass."""

import json
from pathlib import Path

import pytest

from notecoder.runtime.bundle import Bundle
from notecoder.runtime.graphs import Runtime
from notecoder.thoughts.classifier import ThoughtClassifier
from notecoder.thoughts.encoder import SentenceEncoder
from notecoder.thoughts.scorer import ThoughtScorer
from notecoder.thoughts.taxonomy import ERRORS

STORED = Path(__file__).parents[1] / "stored"


@pytest.mark.parametrize("runtime", Runtime)
@pytest.mark.parametrize("name", ["thoughts-v1", "thoughts-v2"])
def test_a_stored_bundle_still_gives_the_scores_that_it_gave(name, runtime):
    bundle = Bundle.open(STORED / name, "thoughts")
    scorer, classifier = ThoughtScorer(bundle, runtime), ThoughtClassifier(bundle, runtime)
    for text, errors in json.loads((STORED / name / "expected.json").read_text()).items():
        (scores,) = scorer([text], SentenceEncoder(bundle)([text]))
        # int8 rounding differs a little between processors.
        assert dict(zip(ERRORS, scores, strict=False)) == pytest.approx(errors, abs=0.01)
        # A reply scales them to agree with its verdict, and keeps their order.
        assert next(iter(classifier.classify(text).thought.errors)) == max(errors, key=errors.get)


def test_a_format_1_bundle_gets_the_default_screens_and_reads_no_situation(classifier):
    old = ThoughtClassifier(Bundle.open(STORED / "thoughts-v1", "thoughts"), Runtime.ONNX)
    record = (
        "I took 20 paracetamol",
        {"situation": "He punched me.", "behavior": "Bought a gun for him."},
    )
    assert old.classify(*record).concerns == classifier.classify(*record).concerns != {}
    thought = "I should never need a day off."
    assert old.classify(thought, {"situation": "At work."}).thought == old.classify(thought).thought
