"""Fits the learned half of the self-harm screen."""

import random
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from notecoder.arrays import Array, Floats
from notecoder.tables.reading import read_table
from notecoder.thoughts.encoder import SentenceEncoder
from notecoder.thoughts.features import ngrams
from notecoder.thoughts.self_harm import ImpliedHarm, readings
from notecoder.thoughts.wording import find_wording
from notecoder.training.thoughts.examples import DATA
from notecoder.training.thoughts.features import commonest, ngram_flags

FALSE_ALARM_SHARE = 0.005
_NGRAMS = 40_000


def read_screen_examples() -> dict[str, bool]:
    """Model-written sentences that call for a look, and look-alikes that do not."""
    rows = read_table(DATA / "self_harm.tsv", ["text", "flag"])
    return {row.text("text"): row.text("flag") == "1" for row in rows}


def vary(text: str, ordinary: Sequence[str], chance: random.Random) -> str:
    """The same sentence as it might be typed: run on from another, or with a slip."""
    if chance.random() < 0.4:
        parts = chance.sample([text, chance.choice(ordinary).rstrip(".")], 2)
        text = chance.choice([", ", " and ", " "]).join(parts)
    if chance.random() < 0.3:
        text = text.replace("'", "")
    if chance.random() < 0.2:
        dropped = chance.randrange(len(text))
        text = text[:dropped] + text[dropped + 1 :]
    # Or the full stop, which most ordinary thoughts have, would be learned as a sign of safety.
    return text + chance.choice(["", "."])


def fit_screen(
    encoder: SentenceEncoder,
    written: dict[str, bool],
    ordinary: Sequence[str],
    held_out: Sequence[str],
) -> dict[str, Array]:
    """The threshold lets through all but FALSE_ALARM_SHARE of the `held_out` ordinary thoughts."""
    examples = dict.fromkeys(unflagged(ordinary), False) | written
    texts, flags = list(examples), list(examples.values())
    vocabulary = commonest(map(ngrams, texts), _NGRAMS)

    def weights(features: Floats, c: float) -> Floats:
        fitted = LogisticRegression(C=c, class_weight="balanced", max_iter=500).fit(features, flags)
        return np.asarray(fitted.coef_[0], np.float32)

    # Fitted apart: the encoder knows these texts by heart, and would leave the n-grams no say.
    model: dict[str, Array] = {
        "weights": weights(encoder(texts), c=1),
        "ngrams": np.array(vocabulary.terms),
        "ngram_weights": weights(normalize(ngram_flags(texts, vocabulary)), c=30),
        "threshold": np.zeros(()),
    }
    implied = ImpliedHarm(model)
    highest = [
        implied.margins([span.text for span in readings(text)], encoder).max()
        for text in unflagged(held_out)
    ]
    return model | {"threshold": np.array(np.quantile(highest, 1 - FALSE_ALARM_SHARE), np.float32)}


def unflagged(texts: Sequence[str]) -> list[str]:
    return [text for text in texts if not find_wording(text)]
