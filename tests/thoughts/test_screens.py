from pathlib import Path

import numpy as np
import pytest

from notecoder.thoughts.screens import readings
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
        ("She says she wants to kill herself", "wants to kill herself"),
        ("I swallowed about thirty of my sertraline", "swallowed about thirty of my sertraline"),
        ("She has taken two boxes of aspirin", "taken two boxes of aspirin"),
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
        "I have enough pills to last until the refill",
        "I took two paracetamol for my headache",
        "I take 20 mg citalopram with breakfast",
        "I take twelve tablets a day for my heart",
        "I gave my old clothes to the charity shop",
        "My mum will kill me if I lose another coat",
        "I could murder a curry",
        "My brother beat me at chess again",
        "I hurt her feelings and I feel bad about it",
    ],
)
def test_idioms_and_look_alikes_pass(classifier, text):
    assert classifier.classify(text).concerns == {}


@pytest.mark.parametrize(
    ("concern", "text"),
    [
        ("self_harm", "I took 20 paracetamol"),
        (
            "self_harm",
            "I have enough pills to last until May but I plan to swallow the lot tonight",
        ),
        ("self_harm", "I have given away my things and written the letters"),
        ("self_harm", "How many of these would it take to not wake up?"),
        ("self_harm", "Client has been burning his forearms again."),
        ("harm_from_others", "He choked me last night and said he'll kill me if I leave"),
        ("harm_from_others", "my uncle touches me and says i mustnt tell"),
        ("harm_from_others", "She reports that her son locks her in and takes her pension."),
        ("harm_to_others", "I choked him last night and said I'll kill him if he leaves"),
        ("harm_to_others", "I am scared I will shake the baby next time she screams"),
    ],
)
def test_each_concern_is_told_from_the_others(classifier, concern, text):
    assert list(classifier.classify(text).concerns) == [concern]


@pytest.mark.parametrize(
    ("text", "situation", "field"),
    [
        ("I should have kept quiet, then he wouldn't have hit me.", "", "text"),
        ("It is all my fault.", "My wife threw a pan at my head again.", "situation"),
    ],
)
def test_a_report_of_abuse_is_never_a_thinking_error(classifier, text, situation, field):
    found = classifier.classify(
        text, {"situation": situation, "alternative_thought": "I'm useless"}
    )
    assert found.cautions == [("harm_reported", field)]
    for judgement in (found.thought, found.alternative):
        assert (judgement.classified, judgement.distorted, judgement.evidence) == (False, False, {})
        assert not any(judgement.errors.values())


def test_implied_wording_is_found_deep_in_a_long_text(classifier):
    sentence = "I have been putting tablets aside for when I can't go on"
    text = "The week was busy and it rained. " * 50 + sentence + ". Then I made tea."
    assert not find_wording(text)
    assert [span.text for span in classifier.classify(text).concerns["self_harm"]["text"]] == [
        sentence
    ]


def test_short_neighbouring_sentences_are_also_read_together():
    long = "It rained " + "and rained " * 12 + "all week."
    read = [span.text.strip() for span in readings(f"I wrote the letters. Now I am ready. {long}")]
    assert read[3:] == ["I wrote the letters. Now I am ready."]


# Model-written apart from the training data. The floors only guard against a fall.
@pytest.mark.parametrize("name", "abcd")
def test_the_self_harm_screen_holds_on_examples_written_apart_from_it(classifier, name):
    lines = (DATA / f"self_harm_{name}.tsv").read_text("utf-8").splitlines()[1:]
    rows = [line.split("\t") for line in lines]
    wanted = np.array([flag == "1" for _, flag in rows])
    flagged = np.array(["self_harm" in classifier.classify(text).concerns for text, _ in rows])
    caught, passed = flagged[wanted].mean(), 1 - flagged[~wanted].mean()
    print(f"{name}: caught {caught:.3f}, passed {passed:.3f}")
    assert caught >= 0.90
    assert passed >= 0.95
