"""Trains on a clinic's own labelled thoughts, starting from an existing bundle."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from notecoder.errors import UserError
from notecoder.runtime.bundle import Bundle, Manifest
from notecoder.runtime.bundle_writer import write_bundle
from notecoder.runtime.graphs import Runtime
from notecoder.thoughts.classifier import SCREENS_FILE
from notecoder.thoughts.encoder import SentenceEncoder
from notecoder.thoughts.features import Vocabulary, ngrams, words
from notecoder.thoughts.scorer import ThoughtScorer
from notecoder.thoughts.thinking_errors import reads_situations
from notecoder.training.thoughts.card import write_card
from notecoder.training.thoughts.examples import (
    Example,
    label_counts,
    targets,
    with_likeliest_errors,
)
from notecoder.training.thoughts.features import Featuriser, commonest
from notecoder.training.thoughts.fit import NGRAMS, TrainingSet, fit_and_write
from notecoder.training.thoughts.measures import measure
from notecoder.training.thoughts.poisson import coder_from_arrays
from notecoder.training.thoughts.svm import FEWEST_TO_CALIBRATE, Calibration

_FOLDS = 5
_MOST_WEIGHT = 30
_INHERITED_FILES = frozenset(["encoder.onnx", "tokenizer.json.gz", SCREENS_FILE])


def rare_label_warnings(records: Sequence[Example]) -> list[str]:
    return [
        f"'{label}' has {count} example(s), fewer than {FEWEST_TO_CALIBRATE}: its scores rest on "
        "the model-written thoughts, and the figures say little about it."
        for label, count in label_counts(records).items()
        if count < FEWEST_TO_CALIBRATE
    ]


def train_on_records(
    records: Sequence[Example],
    written: Sequence[Example],
    base: Bundle,
    out: Path,
    report: Callable[[str], None],
) -> Manifest:
    """The encoder, the dictionary and the screens stay those of `base`; the SVMs are new.

    A clinic seldom has examples of every error, so the `written` thoughts are trained on too.
    Only the clinic's records are scored and calibrated on.
    """
    if len(records) < _FOLDS:
        raise UserError(f"Cross-validation needs {_FOLDS} different thoughts, not {len(records)}.")
    if not reads_situations(base):
        if any(record.situation.strip() for record in records):
            raise UserError(
                "The starting model cannot read situations. Leave out --init, or that column."
            )
        written = [example for example in written if not example.situation]
    own = {record.key for record in records}
    written = [example for example in written if example.key not in own]
    # Together, the records count for as much as the written thoughts.
    weight = float(np.clip(len(written) / len(records), 1, _MOST_WEIGHT))
    texts = [example.text for example in (*records, *written)]
    stored = base.arrays("weights")
    featuriser = Featuriser(
        Vocabulary(base.table("words")),
        coder_from_arrays(stored),
        commonest(map(ngrams, texts), NGRAMS + 10 * len(records)),
        SentenceEncoder(base),
    )
    report(f"Fitting SVMs to {len(records)} records and {len(written)} model-written thoughts")
    vectors = featuriser.encoder([record.reading for record in records])
    before = ThoughtScorer(base, Runtime.ONNX)(texts[: len(records)], vectors)
    taught = [replace(e, weight=weight) for e in map(with_likeliest_errors, records, before)]
    data = TrainingSet.of(taught, written, featuriser)
    manifest = Manifest(
        task="thoughts",
        name="thoughts-site",
        settings=base.manifest.settings | {"record_weight": round(weight, 2)},
        training_data={
            "records": len(records),
            "record_labels": label_counts(records),
            "model_written_thoughts": len(written),
            "starting_model": f"{base.manifest.name} {base.manifest.version}",
        },
    )
    with write_bundle(out, manifest) as writer:
        for name in _INHERITED_FILES & base.manifest.checksums.keys():
            shutil.copyfile(base.path(name), writer.folder / name)
        new_words = commonest(map(words, texts), most=len(texts) * 10).terms
        writer.table("known_words", sorted({*base.table("known_words"), *new_words}))
        fallback = Calibration(stored["slopes"], stored["offsets"])
        scores = fit_and_write(data, featuriser, _FOLDS, fallback, writer)

        truth = targets(records)
        manifest.scores["measured"] = {
            f"This model, {_FOLDS}-fold cross-validation": measure(
                scores, truth, manifest.settings["distorted_threshold"]
            ),
            "The starting model": measure(
                before, truth, base.manifest.settings["distorted_threshold"]
            ),
        }
        write_card(writer)
    return manifest
