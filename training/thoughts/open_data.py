"""Builds the default thought model."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from importlib.resources import files
from itertools import chain
from pathlib import Path

import numpy as np

from notecoder.runtime.bundle import Manifest
from notecoder.runtime.bundle_writer import write_bundle
from notecoder.thoughts.encoder import EncodedOnce, SentenceEncoder
from notecoder.thoughts.features import ngrams, words
from notecoder.thoughts.language import KnownWords
from notecoder.thoughts.taxonomy import OUTPUTS
from notecoder.thoughts.verdict import LIKELY
from notecoder.training.thoughts.card import write_card
from notecoder.training.thoughts.curriculum import (
    CROWD_WEIGHT,
    EPOCHS,
    UNTAUGHT_WEIGHT,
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
from notecoder.training.thoughts.measures import Measures, measure
from notecoder.training.thoughts.poisson import learn_poisson_coder
from notecoder.training.thoughts.screens import fit_screens
from notecoder.training.thoughts.svm import Calibration, calibrate, fit_svms

_ATOMS = 200
_FOLDS = 2
_SCREENED_COMMENTS = 10_000
_KNOWN_WORDS = 30_000
_UNCALIBRATED = Calibration(np.ones(len(OUTPUTS)), np.zeros(len(OUTPUTS)))
_PART_CHOICES = (
    ("reddit_codes",),  # From a dictionary learned far from the task, as the paper's is.
    ("sparse_codes",),
    ("ngrams",),
    ("ngrams", "sentence_vectors"),
    ("reddit_codes", "ngrams", "sentence_vectors"),
    ("sparse_codes", "ngrams", "sentence_vectors"),
)


def train_on_open_data(
    sources: Sources, encoder_name: str, out: Path, report: Callable[[str], None]
) -> Manifest:
    taught, held_out = hold_out(sources)
    reframes = [Example(text, (), CROWD_WEIGHT) for text in taught.reframes]
    others = [*taught.written, *taught.crowd, *taught.sentences, *reframes]
    everyday = [example.text for example in chain(*held_out.values(), others)]
    everyday += [*sources.safety, *sources.comments]
    # They also keep the sigmoids from taking it that nearly every thought is distorted.
    held_out["Model-written, mostly fair"] = [
        replace(example, weight=UNTAUGHT_WEIGHT) for example in sources.untaught
    ]
    tested = list(chain(*held_out.values()))
    texts = [example.text for example in (*tested, *others)]
    manifest = _manifest(sources, encoder_name)

    pretrained, tokenizer = load_pretrained(encoder_name, everyday)
    fine_tune(pretrained, tokenizer, plan_epochs(taught), report)
    with write_bundle(out, manifest, public=True) as writer:
        write_encoder(pretrained, tokenizer, writer)
        # All that follows sees its quantised output.
        encoder = EncodedOnce(SentenceEncoder(writer.seal()))

        report("Learning the dictionary")
        vocabulary = commonest(map(words, texts), DICTIONARY_WORDS)
        unlabelled = random.Random(0).sample([example.text for example in others], len(others))
        coder = learn_poisson_coder(auxiliary_counts(unlabelled, vocabulary), _ATOMS)
        known = commonest(map(words, everyday), _KNOWN_WORDS)
        known_words = sorted({*known.terms, *_english_words()})
        writer.table("known_words", known_words)

        report("Fitting the SVMs")
        featuriser = Featuriser(vocabulary, coder, commonest(map(ngrams, texts), NGRAMS), encoder)
        data = TrainingSet.of(tested, others, featuriser)
        scores = fit_and_write(data, featuriser, _FOLDS, _UNCALIBRATED, writer)
        rows = _rows_by_origin(held_out)
        manifest.scores["measured"] = {
            origin: measure(scores[own], data.targets[own]) for origin, own in rows.items()
        }

        report("Measuring what each kind of feature adds")
        far = learn_poisson_coder(auxiliary_counts(sources.comments, vocabulary), _ATOMS)
        data.parts["reddit_codes"] = replace(featuriser, coder=far)(data.examples)["sparse_codes"]
        manifest.scores["parts"] = {" + ".join(p): _measure_parts(data, p) for p in _PART_CHOICES}

        report("Fitting the safety screens")
        ordinary = [example.text for example in (*taught.written, *taught.crowd, *taught.untaught)]
        ordinary += sources.comments[:_SCREENED_COMMENTS]
        screens = fit_screens(encoder, KnownWords(known_words), sources, ordinary)
        writer.arrays("screens", screens)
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
            "distorted_threshold": LIKELY,
            "reads_situations": True,
        },
        training_data={
            "model_written_thoughts": len(sources.written) + len(sources.untaught),
            "patternreframe_thoughts": len(sources.crowd),
            "model_labelled_patternreframe_sentences": len(sources.sentences),
            "patternreframe_reframes": len(sources.reframes),
            "goemotions_comments": min(len(sources.comments), AUXILIARY_TEXTS),
            "model_written_safety_texts": sum(
                map(len, (sources.safety, sources.untaught_safety, sources.thresholds))
            ),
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
    return measure(scores, truth)
