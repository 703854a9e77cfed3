"""Fits the learned part of the safety screens, and sets their bars."""

from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from notecoder.arrays import Array, Floats
from notecoder.thoughts.encoder import Encode
from notecoder.thoughts.features import ngrams
from notecoder.thoughts.language import KnownWords
from notecoder.thoughts.screens import Screens, log_length
from notecoder.thoughts.taxonomy import Concern
from notecoder.training.thoughts.curriculum import UNTAUGHT_WEIGHT, Sources
from notecoder.training.thoughts.features import commonest, ngram_flags
from notecoder.training.thoughts.safety_examples import Concerns, unflagged

_SELF_HARM_FALSE_ALARMS = 0.01
_OTHER_MISSES = 0.05
_LENGTH_PENALTY = 4.0
_NGRAMS = 40_000
_NGRAM_SHARE = 0.35


def fit_screens(
    encoder: Encode,
    known_words: KnownWords,
    sources: Sources,
    ordinary: Sequence[str],
) -> dict[str, Array]:
    examples = {**dict.fromkeys(unflagged(ordinary), frozenset[Concern]()), **sources.safety}
    examples |= sources.untaught_safety
    texts = list(examples)
    emphasis = [UNTAUGHT_WEIGHT if text in sources.untaught_safety else 1 for text in texts]
    vocabulary = commonest(map(ngrams, texts), _NGRAMS)

    def weights(features: Floats, c: float) -> Floats:
        """(features, concerns)"""
        learner = LogisticRegression(C=c, class_weight="balanced", max_iter=500)
        flags = ([concern in found for found in examples.values()] for concern in Concern)
        return np.stack(
            [learner.fit(features, column, emphasis).coef_[0] for column in flags], axis=1
        )

    # Fitted apart: the encoder knows these texts by heart, and would leave the n-grams no say.
    by_ngrams = weights(normalize(ngram_flags(texts, vocabulary)), c=30)
    model: dict[str, Array] = {
        "weights": weights(encoder(texts), c=1).astype(np.float32),
        "ngrams": np.array(vocabulary.terms),
        "ngram_weights": (_NGRAM_SHARE * by_ngrams).astype(np.float16),
    }
    return with_bars(model, encoder, known_words, sources.thresholds)


def with_bars(
    model: dict[str, Array], encoder: Encode, known_words: KnownWords, texts: Mapping[str, Concerns]
) -> dict[str, Array]:
    """Self-harm is the costliest to miss, so its bar is as low as false alarms allow.

    The other two are as high as misses allow, since talk of other people is so often violent.
    """
    model = model | {"bars": np.zeros(len(Concern)), "length_penalty": np.array(_LENGTH_PENALTY)}
    screens = Screens(model, known_words)
    scored = [
        (found, np.max(list(margins.values()), axis=0))
        for text, found in texts.items()
        if not log_length(text) and (margins := screens.margins(text, encoder))
    ]
    bars = [
        np.quantile([s[column] for found, s in scored if not found], 1 - _SELF_HARM_FALSE_ALARMS)
        if concern is Concern.SELF_HARM
        else np.quantile([s[column] for found, s in scored if concern in found], _OTHER_MISSES)
        for column, concern in enumerate(Concern)
    ]
    return model | {"bars": np.array(bars)}
