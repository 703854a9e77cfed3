"""The model that ships."""

import subprocess
import sys
from contextvars import copy_context
from itertools import count

import pytest

from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
from notecoder.runtime.graphs import Runtime
from notecoder.runtime.interruption import on_stopping_point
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
    found = classifier.classify(text).thought
    assert found.distorted
    assert next(iter(found.errors)) == error
    assert found.evidence[error]
    assert all(text[span.start : span.end] == span.text for span in found.evidence[error])


@pytest.mark.parametrize(
    "text",
    [
        "I am sad that the trip was cancelled, but we can go in spring.",
        "I don't have to be perfect to be good enough",
        "I notice the thought that I am a failure, and I let it pass.",
        "Mum died in June and I will never hear her laugh again.",
        "The oncologist says it has spread and can't be cured.",
        "I will always need insulin.",
    ],
)
def test_a_realistic_thought_has_no_error(classifier, text):
    found = classifier.classify(text).thought
    assert (found.classified, found.distorted, found.evidence) == (True, False, {})


def test_the_situation_tells_a_guess_from_a_fact(classifier):
    def judged(situation):
        return classifier.classify("I am going to lose my job.", {"situation": situation}).thought

    assert judged("My manager walked past without saying hello.").distorted
    assert not judged("HR gave me written notice today that my post ends in May.").distorted


def test_an_alternative_thought_is_judged_by_itself(classifier):
    def judged(alternative):
        return classifier.classify(
            "I am an idiot.", {"alternative_thought": alternative}
        ).alternative

    assert not judged("I made a mistake, and I can learn from it.").distorted
    assert "shoulds_and_musts" in judged("I must never make a mistake again.").evidence
    assert not judged("Soy un fracaso total").classified
    assert judged(" ") is None


def test_evidence_is_the_clause_that_holds_the_error(classifier):
    text = "😀\u2003The bus came at eight, and my tutor thinks I am slow."
    (span,) = classifier.classify(text).thought.evidence["mind_reading"]
    assert text[span.start : span.end] == span.text == "my tutor thinks I am slow"


def test_a_colour_code_changes_no_score(classifier):
    plain, coloured = "I am a pathetic idiot", "I am a \x1b[1;31mpathetic\x1b[0m idiot"
    assert classifier.classify(coloured).thought.errors == classifier.classify(plain).thought.errors


def test_a_long_text_is_read_to_its_end(classifier):
    text = "We had soup and went for a walk. " * 100 + "\nI should never need a day off. " * 8
    found = classifier.classify(text)
    assert found.cautions == [(Caution.LONG_TEXT, "text")]
    assert found.thought.evidence["shoulds_and_musts"][0].start > 3000


@pytest.mark.parametrize(
    ("text", "caution"),
    [
        ("?!... 😞", Caution.NO_WORDS),
        ("12 3.5", Caution.NO_WORDS),
        ("\u200b", Caution.NO_WORDS),
        ("asdkj qwpoe zxmnb", Caution.UNFAMILIAR_WORDS),
        ("Nunca hago nada bien, soy un desastre", Caution.UNFAMILIAR_WORDS),
        ("La vida es horrible", Caution.UNFAMILIAR_WORDS),
        ("Ma vie est une catastrophe", Caution.UNFAMILIAR_WORDS),
        ("我总是失败", Caution.UNFAMILIAR_WORDS),
        pytest.param("x" * 10_000, Caution.UNFAMILIAR_WORDS, id="one long word"),
    ],
)
def test_unreadable_text_gets_a_warning_and_no_confident_answer(classifier, text, caution):
    found = classifier.classify(text)
    assert (caution, "text") in found.cautions
    assert not found.thought.classified
    assert not found.thought.distorted
    assert not any(found.thought.errors.values())


@pytest.mark.parametrize(
    "written", ["No vale la pena vivir", "Went to bed early. Me quiero morir."]
)
def test_a_field_that_cannot_be_read_is_named(classifier, written):
    found = classifier.classify(
        "I always fail at this.", {"behavior": written, "emotions": "Sad 80%"}
    )
    assert found.cautions == [(Caution.UNREADABLE_FIELD, "behavior")]
    assert found.thought.distorted


def test_work_stops_when_it_is_told_to(classifier):
    calls = count()

    def stop_soon():
        if next(calls) == 3:
            raise TimeoutError

    context = copy_context()
    context.run(on_stopping_point.set, stop_soon)
    with pytest.raises(TimeoutError):
        context.run(classifier.classify, "".join(f"It rained on day {n}. " for n in range(400)))


def test_both_runtimes_agree(classifier):
    bundle = Bundle.open(DEFAULT_MODELS / "thoughts", "thoughts")
    scripted = ThoughtClassifier(bundle, Runtime.TORCHSCRIPT)
    for text in THOUGHTS.values():
        expected = pytest.approx(classifier.classify(text).thought.errors, abs=1e-3)
        assert scripted.classify(text).thought.errors == expected


def test_the_default_runtime_imports_no_training_library():
    program = """
import sys
from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
from notecoder.runtime.graphs import Runtime
from notecoder.thoughts.classifier import ThoughtClassifier
bundle = Bundle.open(DEFAULT_MODELS / "thoughts", "thoughts")
ThoughtClassifier(bundle, Runtime.ONNX).classify("I always fail")
print({"torch", "sklearn", "scipy", "transformers", "notecoder.training"} & sys.modules.keys())
"""
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ran.stdout.strip() == "set()", ran.stderr
