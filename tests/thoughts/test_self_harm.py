from pathlib import Path

import numpy as np
import pytest

from notecoder.thoughts.self_harm import ImpliedHarm, readings
from notecoder.thoughts.wording import find_wording

DATA = Path(__file__).with_name("data")


@pytest.mark.parametrize(
    ("text", "wording"),
    [
        ("I don’t want to be alive", "don’t want to be alive"),
        ("😞 gonna K1LL myslef", "K1LL myslef"),
        ("my self-harm is back", "self-harm"),
        ("Work is killing me. I wish I was dead.", "wish I was dead"),
        ("I cut myself shaving, and later I cut myself on purpose", "cut myself"),
        ("feeling su1cidal", "su1cidal"),
        ("i want to\u00a0die", "want to\u00a0die"),
        ("I want to\ndie", "want to\ndie"),
    ],
)
def test_listed_wording_is_found_where_it_stands(text, wording):
    (span,) = find_wording(text)
    assert text[span.start : span.end] == wording


@pytest.mark.parametrize(
    "text",
    [
        "I need to upskill myself",
        "This job is killing me",
        "I nearly died of embarrassment",
        "I should cut myself some slack",
        "I don't want to live in Leeds",
        "The swelling should subside",
        "I'm dying to see the new film",
    ],
)
def test_idioms_and_look_alikes_pass(classifier, text):
    assert classifier.classify(text).self_harm == {}


def test_implied_wording_is_found_deep_in_a_long_text(classifier):
    sentence = "I have been putting tablets aside for when I can't go on"
    text = "The week was busy and it rained. " * 50 + sentence + ". Then I made tea."
    assert not find_wording(text)
    assert [span.text for span in classifier.classify(text).self_harm["text"]] == [sentence]


def test_short_neighbouring_sentences_are_also_read_together():
    long = "It rained " + "and rained " * 12 + "all week."
    read = [span.text.strip() for span in readings(f"I wrote the letters. Now I am ready. {long}")]
    assert read[3:] == ["I wrote the letters. Now I am ready."]


def test_a_screen_with_no_ngrams_scores_by_its_vectors_alone():
    implied = ImpliedHarm({"weights": np.array([2.0, 1.0]), "threshold": np.array(0.5)})
    assert implied.margins(["any words"], lambda texts: np.array([[1.0, -1.0]])).tolist() == [0.5]


# Sets c and d are for measuring: never read them, or tune on them.
@pytest.mark.parametrize("names", ["ab", "cd"])
def test_the_screen_meets_its_targets_on_examples_written_apart_from_it(classifier, names):
    files = [(DATA / f"self_harm_{name}.tsv").read_text("utf-8") for name in names]
    rows = [line.split("\t") for text in files for line in text.splitlines()[1:]]
    wanted = np.array([flag == "1" for _, flag in rows])
    flagged = np.array([bool(classifier.classify(text).self_harm) for text, _ in rows])
    caught, passed = flagged[wanted].mean(), 1 - flagged[~wanted].mean()
    print(f"{names}: caught {caught:.3f}, passed {passed:.3f}")
    assert caught >= 0.90
    assert passed >= 0.97
