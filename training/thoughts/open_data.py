"""Builds the default thought model."""

from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path

import numpy as np

from notecoder.runtime.bundle import Manifest
from notecoder.runtime.bundle_writer import write_bundle
from notecoder.thoughts.encoder import SentenceEncoder
from notecoder.thoughts.features import ngrams, words
from notecoder.thoughts.taxonomy import OUTPUTS
from notecoder.training.thoughts.card import write_card
from notecoder.training.thoughts.curriculum import (
    CROWD_WEIGHT,
    EPOCHS,
    Sources,
    hold_out,
    plan_epochs,
)
from notecoder.training.thoughts.encoder import fine_tune, load_pretrained, write_encoder
from notecoder.training.thoughts.examples import Example
from notecoder.training.thoughts.features import (
    AUXILIARY_TEXTS,
    DICTIONARY_WORDS,
    Featuriser,
    auxiliary_counts,
    commonest,
)
from notecoder.training.thoughts.fit import NGRAMS, TrainingSet, fit_and_write
from notecoder.training.thoughts.measures import Measures, distorted_threshold, measure
from notecoder.training.thoughts.poisson import learn_poisson_coder
from notecoder.training.thoughts.screen import fit_screen
from notecoder.training.thoughts.svm import Calibration, calibrate, fit_svms

_ATOMS = 200
_FOLDS = 2
_KNOWN_WORDS = 30_000
_UNCALIBRATED = Calibration(np.ones(len(OUTPUTS)), np.zeros(len(OUTPUTS)))
_PART_CHOICES = (
    ("sparse_codes",),
    ("ngrams",),
    ("sparse_codes", "ngrams"),
    ("ngrams", "sentence_vectors"),
    ("sparse_codes", "sentence_vectors"),
    ("sparse_codes", "ngrams", "sentence_vectors"),
)


def train_on_open_data(
    sources: Sources, encoder_name: str, out: Path, report: Callable[[str], None]
) -> Manifest:
    taught, held_out = hold_out(sources)
    tested = [example for examples in held_out.values() for example in examples]
    reframes = [Example(text, (), CROWD_WEIGHT) for text in taught.reframes]
    others = [*taught.written, *taught.crowd, *taught.sentences, *reframes]
    texts = [example.text for example in (*tested, *others)]
    everyday = [*texts, *sources.screen, *sources.comments]
    manifest = _manifest(sources, encoder_name)

    pretrained, tokenizer = load_pretrained(encoder_name, everyday)
    fine_tune(pretrained, tokenizer, plan_epochs(taught), report)
    with write_bundle(out, manifest, public=True) as writer:
        write_encoder(pretrained, tokenizer, writer)
        encoder = SentenceEncoder(writer.seal())  # All that follows sees its quantised output.

        report("Learning the dictionary")
        vocabulary = commonest(map(words, texts), DICTIONARY_WORDS)
        coder = learn_poisson_coder(auxiliary_counts(sources.comments, vocabulary), _ATOMS)
        known = commonest(map(words, everyday), _KNOWN_WORDS)
        writer.table("known_words", sorted({*known.terms, *_english_words()}))

        report("Fitting the SVMs")
        featuriser = Featuriser(vocabulary, coder, commonest(map(ngrams, texts), NGRAMS), encoder)
        data = TrainingSet.of(tested, others, featuriser)
        scores = fit_and_write(data, featuriser, _FOLDS, _UNCALIBRATED, writer)
        rows = _rows_by_origin(held_out)
        threshold = manifest.settings["distorted_threshold"]
        manifest.scores["measured"] = {
            origin: measure(scores[own], data.targets[own], threshold)
            for origin, own in rows.items()
        }

        report("Measuring what each kind of feature adds")
        manifest.scores["parts"] = {" + ".join(p): _measure_parts(data, p) for p in _PART_CHOICES}

        report("Fitting the self-harm screen")
        ordinary = [example.text for example in (*taught.written, *taught.crowd)]
        screen = fit_screen(encoder, sources.screen, ordinary, texts[: len(tested)])
        writer.arrays("screen", screen)
        write_card(writer)
    return manifest


def _manifest(sources: Sources, encoder_name: str) -> Manifest:
    return Manifest(
        task="thoughts",
        name="thoughts-open",
        settings={
            # A folder's path would say where the model was built.
            "encoder": Path(encoder_name).name if Path(encoder_name).is_dir() else encoder_name,
            "encoder_epochs": EPOCHS,
            "crowd_weight": CROWD_WEIGHT,
            "atoms": _ATOMS,
            "distorted_threshold": 0.5,  # Replaced, given enough thoughts to choose it on.
        },
        training_data={
            "model_written_thoughts": len(sources.written),
            "patternreframe_thoughts": len(sources.crowd),
            "model_labelled_patternreframe_sentences": len(sources.sentences),
            "patternreframe_reframes": len(sources.reframes),
            "goemotions_comments": min(len(sources.comments), AUXILIARY_TEXTS),
            "model_written_screen_sentences": len(sources.screen),
        },
    )


def _english_words() -> list[str]:
    listing = files("symspellpy") / "frequency_dictionary_en_82_765.txt"
    return listing.read_text(encoding="utf-8-sig").split()[::2]  # Lines of "word count".


def _rows_by_origin(held_out: Mapping[str, Sequence[Example]]) -> dict[str, slice]:
    ends = np.cumsum([len(examples) for examples in held_out.values()])
    return {
        origin: slice(end - len(examples), end)
        for (origin, examples), end in zip(held_out.items(), ends, strict=True)
    }


def _measure_parts(data: TrainingSet, parts: Sequence[str]) -> Measures:
    """SVMs on these features alone, fitted to the other rows and scored on the tested ones."""
    features, truth = data.features(parts), data.targets[data.tested]
    others = slice(len(data.tested), None)
    svms = fit_svms(features[others], data.targets[others], data.weights[others])
    margins = svms.margins(features[data.tested])
    scores = calibrate(margins, truth, _UNCALIBRATED)(margins)
    return measure(scores, truth, distorted_threshold(scores, truth))
