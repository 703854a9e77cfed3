"""The categories and thinking errors of Wang et al. (2012), figure 1, and the safety concerns."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from notecoder.arrays import Floats

CATEGORIES = {
    "misperceptions": "Seeing things as much greater or much smaller than they are.",
    "making_guesses": "Guessing, or jumping to conclusions that are overly negative.",
    "tunnel_vision": "Seeing only what confirms a negative view, and ignoring the rest.",
    "absolutes": "Harsh, perfectionistic or strict ideas of how things are or ought to be.",
}


class Concern(StrEnum):
    """One screen each. The order is part of the bundle format."""

    SELF_HARM = "self_harm"
    HARM_TO_OTHERS = "harm_to_others"
    HARM_FROM_OTHERS = "harm_from_others"


@dataclass(frozen=True)
class ThinkingError:
    title: str
    category: str
    description: str
    question: str


ERRORS = {
    "magnification": ThinkingError(
        "Magnification",
        "misperceptions",
        "Treating a setback as a disaster, or as more than you could bear.",
        "What is most likely to come of this, and how would you cope if it did?",
    ),
    "minimization": ThinkingError(
        "Minimization",
        "misperceptions",
        "Brushing aside what you did well, as luck or as not counting.",
        "If a friend had done the same, what credit would you give them?",
    ),
    "mind_reading": ThinkingError(
        "Mind reading",
        "making_guesses",
        "Feeling sure of what someone thinks, when they have not said it.",
        "What did they actually say or do, and what else could explain it?",
    ),
    "fortune_telling": ThinkingError(
        "Fortune telling",
        "making_guesses",
        "Expecting a bad outcome as though it were already settled.",
        "What do you know so far, and what other ways could this turn out?",
    ),
    "personalization": ThinkingError(
        "Personalization",
        "making_guesses",
        "Taking the blame for something, or taking it personally, when it had other causes.",
        "What else played a part, and how much of it was in your hands?",
    ),
    "overgeneralization": ThinkingError(
        "Overgeneralization",
        "making_guesses",
        "Drawing a rule about always or everyone from one or a few events.",
        "Can you think of a time, even a small one, when it went differently?",
    ),
    "emotional_reasoning": ThinkingError(
        "Emotional reasoning",
        "making_guesses",
        "Taking a strong feeling as proof that something is true.",
        "Setting the feeling aside for a moment, what do the facts show?",
    ),
    "mental_filtering": ThinkingError(
        "Mental filtering",
        "tunnel_vision",
        "Dwelling on the part that went badly until it hides the rest.",
        "What else happened that a fair account would include?",
    ),
    "black_and_white": ThinkingError(
        "Black-and-white thinking",
        "absolutes",
        "Seeing only two extremes, such as perfect or worthless, with nothing between.",
        "On a scale from 0 to 100, where does this really fall?",
    ),
    "labeling": ThinkingError(
        "Labeling",
        "absolutes",
        "Summing up a whole person, yourself or another, in one harsh word.",
        "How would you describe what happened without using that word?",
    ),
    "shoulds_and_musts": ThinkingError(
        "Shoulds and musts",
        "absolutes",
        "Holding yourself or others to a rule that allows no exceptions.",
        "Where does this rule come from, and what changes if it is only a preference?",
    ),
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
