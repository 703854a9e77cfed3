import random
from collections import Counter

import numpy as np
import pytest

from notecoder.errors import UserError
from notecoder.thoughts.taxonomy import ERRORS, OUTPUTS
from notecoder.training.sources.goemotions import read_comments
from notecoder.training.sources.patternreframe import read_training_thoughts
from notecoder.training.thoughts import sentences
from notecoder.training.thoughts.curriculum import beside_fair
from notecoder.training.thoughts.examples import Example, parse_labels, read_records, targets


@pytest.mark.parametrize(
    ("cell", "labels"),
    [
        ("mind_reading labeling", ("mind_reading", "labeling")),
        ("Mind reading; Black-and-white thinking", ("mind_reading", "black_and_white")),
        ("TUNNEL VISION|labeling, labeling", ("tunnel_vision", "labeling")),
        ("Labelling, Personalisation", ("labeling", "personalization")),
        ("Shoulds & musts", ("shoulds_and_musts",)),
        (" None ", ()),
    ],
)
def test_labels_are_read_however_they_are_spelled_and_parted(cell, labels):
    assert parse_labels(cell) == labels


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("I fail,labeling; blaming", "row 3: unknown label 'blaming'. Valid labels: magnification"),
        ("I fail,", "row 3: 'labels' is empty"),
        ("I fail,none labeling", "row 3: 'none' cannot stand beside"),
        ("fine.,labeling", "row 3: an earlier row has this thought"),
        ("???,labeling", "row 3: 'text' holds no words"),
        ("labeling,my secret is out", "row 3: unknown label. Valid"),
    ],
)
def test_a_bad_record_is_refused_with_its_row(tmp_path, row, cause):
    (path := tmp_path / "records.csv").write_text(f"text,labels\nFine,none\n{row}\n")
    with pytest.raises(UserError, match=cause):
        read_records(path)


def test_a_repeated_thought_is_kept_once_with_all_its_labels(tmp_path):
    (path := tmp_path / "records.csv").write_text("text,labels\nI fail.,labeling\ni fail,absolutes")
    assert read_records(path) == [Example("I fail.", ("labeling", "absolutes"))]


def test_one_thought_in_two_situations_is_two_examples(tmp_path):
    rows = "text,labels,Situation\nI failed,none,Got an F\nI failed,black_and_white,Got a B"
    (path := tmp_path / "records.csv").write_text(rows)
    assert [(e.labels, e.situation) for e in read_records(path)] == [
        ((), "Got an F"),
        (("black_and_white",), "Got a B"),
    ]


def test_a_category_alone_leaves_its_errors_unknown():
    row = dict(zip(OUTPUTS, targets([Example("", ("misperceptions", "labeling"))])[0], strict=True))
    assert {name for name in row if np.isnan(row[name])} == {"magnification", "minimization"}
    positive = {name for name in row if row[name] == 1}
    assert positive == {"labeling", "distorted"}


def test_the_written_thoughts_are_many_short_and_cover_every_error(written):
    counts = Counter(label for example in written for label in example.labels)
    assert len(written) >= 3000
    assert min(counts[error] for error in ERRORS) >= 200
    assert 0.17 <= np.mean([not example.labels for example in written]) <= 0.35
    assert np.mean([4 <= len(example.text.split()) <= 25 for example in written]) > 0.9


def test_a_thought_beside_a_fair_one_keeps_its_labels():
    examples = [Example("I am a failure.", ("labeling",)), Example("It rained", ())]
    joined = beside_fair(examples, random.Random(0))[0]
    assert joined.labels == ("labeling",)
    assert "I am a failure" in joined.text and "It rained" in joined.text


def test_a_sentence_finds_its_labels_by_its_key(tmp_path, monkeypatch):
    thought = Example("I burned the toast. I ruin everything.", ("overgeneralization",))
    key = sentences.key_of("I burned the toast.")
    (path := tmp_path / "labels.tsv").write_text(f"key\tlabels\n{key}\tnone\n")
    monkeypatch.setattr(sentences, "LABELS", path)
    assert sentences.labelled_sentences([thought]) == [Example("I burned the toast.", ())]


def test_patternreframe_takes_majority_labels_and_leaves_out_validation_personas(open_data):
    thoughts = read_training_thoughts(open_data)
    assert len(thoughts) == 39
    assert thoughts[0].errors[1:] == ("shoulds_and_musts",)
    assert len(thoughts[1].errors) == 1


@pytest.mark.parametrize("read", [read_comments, read_training_thoughts])
def test_missing_open_data_is_named(tmp_path, read):
    with pytest.raises(UserError, match=r"\.gz is missing"):
        read(tmp_path)
