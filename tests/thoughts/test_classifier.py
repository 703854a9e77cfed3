"""The model that ships."""

import subprocess
import sys

import pytest

from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
from notecoder.runtime.graphs import Runtime
from notecoder.thoughts.classifier import Caution, ThoughtClassifier

THOUGHTS = {
    "magnification": "The dent in the door is a total catastrophe.",
    "minimization": "The award means nothing, I just got lucky.",
    "mind_reading": "My tutor thinks I am slow.",
    "fortune_telling": "The viewing tomorrow will go badly.",
    "personalization": "It is my fault that the picnic was rained off.",
    "overgeneralization": "Every single time I cook, something goes wrong.",
    "emotional_reasoning": "I feel guilty, so I must have done something bad.",
    "mental_filtering": "Nine kind reviews, and all I can think about is the bad one.",
    "black_and_white": "Either the recital is perfect or it is a failure.",
    "labeling": "I am a pathetic idiot.",
    "shoulds_and_musts": "I should never need a day off.",
}


@pytest.mark.parametrize(("error", "text"), THOUGHTS.items())
def test_each_error_is_found_with_its_evidence(classifier, error, text):
    found = classifier.classify(text)
    assert found.distorted
    assert next(iter(found.errors)) == error
    assert found.evidence[error]
    assert all(text[span.start : span.end] == span.text for span in found.evidence[error])


def test_a_sad_but_fair_thought_has_no_error(classifier):
    found = classifier.classify("I am sad that the trip was cancelled, but we can go in spring.")
    assert (found.distorted, found.evidence) == (False, {})


def test_evidence_is_the_clause_that_holds_the_error(classifier):
    text = "😀\u2003The bus came at eight, and my tutor thinks I am slow."
    (span,) = classifier.classify(text).evidence["mind_reading"]
    assert text[span.start : span.end] == span.text == "my tutor thinks I am slow"


def test_a_long_text_is_read_to_its_end(classifier):
    text = "We had soup and went for a walk. " * 100 + "\nI should never need a day off. " * 8
    found = classifier.classify(text)
    assert found.cautions == [Caution.LONG_TEXT]
    assert found.evidence["shoulds_and_musts"][0].start > 3000


@pytest.mark.parametrize(
    ("text", "caution"),
    [
        ("?!... 😞", Caution.NO_WORDS),
        ("12 3.5", Caution.NO_WORDS),
        ("\u200b", Caution.NO_WORDS),
        ("asdkj qwpoe zxmnb", Caution.UNFAMILIAR_WORDS),
        ("Nunca hago nada bien, soy un desastre", Caution.UNFAMILIAR_WORDS),
        ("我总是失败", Caution.UNFAMILIAR_WORDS),
        pytest.param("x" * 10_000, Caution.UNFAMILIAR_WORDS, id="one long word"),
    ],
)
def test_unreadable_text_gets_a_warning_and_no_confident_answer(classifier, text, caution):
    found = classifier.classify(text)
    assert caution in found.cautions
    assert not found.distorted
    assert not found.self_harm
    assert max(found.errors.values()) < 0.5


def test_both_runtimes_agree(classifier):
    bundle = Bundle.open(DEFAULT_MODELS / "thoughts", "thoughts")
    scripted = ThoughtClassifier(bundle, Runtime.TORCHSCRIPT)
    for text in THOUGHTS.values():
        expected = pytest.approx(classifier.classify(text).errors, abs=1e-3)
        assert scripted.classify(text).errors == expected


def test_the_default_runtime_imports_no_training_library():
    program = """
import sys
from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
from notecoder.runtime.graphs import Runtime
from notecoder.thoughts.classifier import ThoughtClassifier
bundle = Bundle.open(DEFAULT_MODELS / "thoughts", "thoughts")
ThoughtClassifier(bundle, Runtime.ONNX).classify("I always fail")
print({"torch", "sklearn", "scipy", "transformers", "training"} & sys.modules.keys())
"""
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ran.stdout.strip() == "set()", ran.stderr
