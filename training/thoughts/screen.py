"""Fits the learned half of the self-harm screen."""

import random
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from app.arrays import Floats
from app.documents.tables import read_table
from app.thoughts.encoder import SentenceEncoder
from app.thoughts.spans import sentences
from app.thoughts.wording import find_wording
from training.thoughts.examples import DATA

FALSE_ALARM_SHARE = 0.01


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
) -> dict[str, Floats]:
    """The threshold lets through all but FALSE_ALARM_SHARE of the `held_out` ordinary thoughts."""
    examples = dict.fromkeys(_unflagged(ordinary), False) | written
    model = LogisticRegression(C=1, class_weight="balanced", max_iter=500)
    weights = model.fit(encoder(list(examples)), list(examples.values())).coef_[0]
    highest = [
        (encoder([sentence.text for sentence in sentences(text)]) @ weights).max()
        for text in _unflagged(held_out)
    ]
    threshold = np.quantile(highest, 1 - FALSE_ALARM_SHARE)
    return {"weights": weights.astype(np.float32), "threshold": np.array(threshold, np.float32)}


def _unflagged(texts: Sequence[str]) -> list[str]:
    return [text for text in texts if not find_wording(text)]
