"""Chooses the words that a model knows, and which of them are one term."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import snowballstemmer

from app.coding.vocabulary import UNKNOWN, Vocabulary

SYNONYMS = Path(__file__).parents[1] / "data" / "synonyms.txt"

# The stemmer would join each of these to a word that means something else.
_UNSTEMMED = frozenset(
    [
        "organism",
        "organisms",
        "organic",
        "general",
        "generalized",
        "generator",
        "operation",
        "operations",
        "operative",
        "positive",
        "position",
        "tension",
        "intern",
        "internal",
        "international",
        "secondary",
        "primary",
        "being",
        "university",
        "respirator",
        "animal",
        "emergency",
        "dependent",
        "dependence",
        "habit",
        "using",
        "suture",
        "sutures",
        "acutely",
        "tenderness",
        "discharged",
        "discharge",
        "presentation",
        "presentations",
        "consumption",
        "wound",
        "control",
        "lightness",
        "coldness",
        "sickness",
        "illness",
        "communicating",
        "activity",
        "hyperactivity",
        "irritability",
        "irritable",
        "irritation",
        "depressant",
        "depressants",
        "sensitivity",
        "sensitization",
        "stinging",
    ]
)


def build_vocabulary(
    phrase_words: Counter[str],
    note_words: Iterable[str],
    english_words: Iterable[str],
    abbreviations: Mapping[str, str],
) -> Vocabulary:
    stemmer = snowballstemmer.stemmer("english")
    same: dict[str, str] = {}
    implied: dict[str, list[str]] = {}

    def stem(word: str) -> str:
        if word in _UNSTEMMED:
            return word.removesuffix("s") + "="
        return word if len(word) < 4 else str(stemmer.stemWord(word))

    listed = ["history", "family"]
    for line in SYNONYMS.read_text(encoding="utf-8").splitlines():
        left, _, right = (part.split() for part in line.partition("#")[0].partition(">"))
        listed += left + right
        if right:
            implied |= {word: [*implied.get(word, []), *right] for word in left}
        else:
            same |= {stem(word): stem(left[0]) for word in left}

    term_of_stem: dict[str, int] = {}
    terms = {}
    for word in [*(word for word, _ in phrase_words.most_common()), *listed, *note_words]:
        root = same.get(stem(word), stem(word))
        terms[word] = term_of_stem.setdefault(root, UNKNOWN + 1 + len(term_of_stem))
    other_words = []
    for word in sorted(set(english_words) - terms.keys()):
        if term := term_of_stem.get(same.get(stem(word), stem(word))):
            terms[word] = term
        else:
            other_words.append(word)
    # A word that the sources use once may itself be a slip.
    spellings = {word: count for word, count in phrase_words.items() if count > 2}
    return Vocabulary(terms, dict(abbreviations), implied, spellings, other_words)
