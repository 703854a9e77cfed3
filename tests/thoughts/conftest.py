import gzip
import io
import json
import random
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest

from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
from notecoder.runtime.graphs import Runtime
from notecoder.thoughts.classifier import ThoughtClassifier
from notecoder.thoughts.features import words
from notecoder.training.thoughts.curriculum import read_sources
from notecoder.training.thoughts.examples import Example, read_written
from notecoder.training.thoughts.features import commonest
from notecoder.training.thoughts.open_data import train_on_open_data
from tests.tiny_bert import save_tiny_bert


@pytest.fixture(scope="session")
def classifier() -> ThoughtClassifier:
    """The model that ships."""
    return ThoughtClassifier(Bundle.open(DEFAULT_MODELS / "thoughts", "thoughts"), Runtime.ONNX)


@pytest.fixture(scope="session")
def written() -> list[Example]:
    """In a fixed random order, so that any slice has every label."""
    examples = read_written()
    random.Random(0).shuffle(examples)
    return examples


@pytest.fixture(scope="session")
def open_data(tmp_path_factory, written) -> Path:
    """Both publishers' layouts, filled with the project's own thoughts."""
    folder = tmp_path_factory.mktemp("open-data")
    (folder / "goemotions").mkdir()
    comments = "".join(f"{example.text}\t27\tid\n" for example in written[-300:])
    (folder / "goemotions/train.tsv.gz").write_bytes(gzip.compress(comments.encode()))

    patterns = {"labeling": "Labeling and mislabeling", "magnification": "Catastrophizing"}
    rows = [
        {
            "persona": f"persona {number}",
            "thought": example.text,
            "pattern": patterns[example.labels[0]],
            "marked_patterns": {
                "Personalization": "2",
                "Should statements": "0" if number else "3",
            },
            "reframes": [{"reframe": "It was one bad day."}],
        }
        for number, example in enumerate(
            e for e in written[-600:] if e.labels and e.labels[0] in patterns
        )
    ]
    (folder / "patternreframe").mkdir()
    with tarfile.open(folder / "patternreframe/reframe_thoughts_v0.1.tar.gz", "w:gz") as archive:
        for name, split in {"train": rows[:20], "test": rows[20:40], "valid": rows[39:41]}.items():
            content = "\n".join(map(json.dumps, split)).encode()
            member = tarfile.TarInfo(f"reframe_thoughts_dataset/{name}.txt")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return folder


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory, written) -> Path:
    common = commonest((words(example.text) for example in written), 200).terms
    return save_tiny_bert(tmp_path_factory.mktemp("tiny-bert"), common)


@pytest.fixture(scope="session")
def tiny_bundle(tmp_path_factory, open_data, tiny_encoder, written) -> Bundle:
    """Built by the same code as the model that ships."""
    out = tmp_path_factory.mktemp("tiny") / "bundle"
    sources = read_sources(open_data)
    sources = replace(
        sources,
        written=written[:900],
        safety=dict(list(sources.safety.items())[::20]),
        untaught=sources.untaught[:40],
        untaught_safety=dict(list(sources.untaught_safety.items())[::40]),
        thresholds=dict(list(sources.thresholds.items())[::5]),
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("notecoder.training.thoughts.poisson.STEPS", 3)  # Each is slow to export.
        patch.setattr("notecoder.training.thoughts.open_data._ATOMS", 12)
        patch.setattr("notecoder.training.thoughts.open_data._english_words", list)
        patch.setattr("notecoder.training.thoughts.open_data.NGRAMS", 1000)
        train_on_open_data(sources, str(tiny_encoder), out, report=print)
    return Bundle.open(out, "thoughts")
