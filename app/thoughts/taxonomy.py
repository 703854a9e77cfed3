"""The four categories and eleven thinking errors of Wang et al. (2012), figure 1."""

from dataclasses import dataclass

import numpy as np

from notecoder.arrays import Floats

CATEGORIES = {
    "misperceptions": "Seeing things as much greater or much smaller than they are.",
    "making_guesses": "Guessing, or jumping to conclusions that are overly negative.",
    "tunnel_vision": "Seeing only what confirms a negative view, and ignoring the rest.",
    "absolutes": "Harsh, perfectionistic or strict ideas of how things are or ought to be.",
}


@dataclass(frozen=True)
class ThinkingError:
    title: str
    category: str


ERRORS = {
    "magnification": ThinkingError("Magnification", "misperceptions"),
    "minimization": ThinkingError("Minimization", "misperceptions"),
    "mind_reading": ThinkingError("Mind reading", "making_guesses"),
    "fortune_telling": ThinkingError("Fortune telling", "making_guesses"),
    "personalization": ThinkingError("Personalization", "making_guesses"),
    "overgeneralization": ThinkingError("Overgeneralization", "making_guesses"),
    "emotional_reasoning": ThinkingError("Emotional reasoning", "making_guesses"),
    "mental_filtering": ThinkingError("Mental filtering", "tunnel_vision"),
    "black_and_white": ThinkingError("Black-and-white thinking", "absolutes"),
    "labeling": ThinkingError("Labeling", "absolutes"),
    "shoulds_and_musts": ThinkingError("Shoulds and musts", "absolutes"),
}

DISTORTED = "distorted"

# One SVM each, in the order of the scorer's columns. The order is part of the bundle format.
OUTPUTS = (*ERRORS, DISTORTED)
ERROR_COLUMNS = slice(0, len(ERRORS))
DISTORTED_COLUMN = OUTPUTS.index(DISTORTED)
COLUMNS_OF_CATEGORY = {
    category: [OUTPUTS.index(name) for name, error in ERRORS.items() if error.category == category]
    for category in CATEGORIES
}


def by_category(scores: Floats) -> Floats:
    """(texts, outputs) -> (texts, categories). A category scores as its likeliest error does.

    That is more accurate than an SVM for each category, and the two lists cannot disagree.
    """
    return np.stack([scores[:, own].max(axis=1) for own in COLUMNS_OF_CATEGORY.values()], axis=1)
