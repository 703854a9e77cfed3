"""Chooses the words that a model knows, and which of them are one term."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from notecoder.coding.match.vocabulary import UNKNOWN, Vocabulary

SYNONYMS = Path(__file__).parents[1] / "data" / "synonyms.txt"

# The stemmer knows no Latin, and leaves "macula" apart from "macular".
_LATIN = re.compile(r"([a-z]{5,}?)(?:a|ae|al|ar|i|um|us)")
# The stemmer would join each of these to a word that means something else.
_UNSTEMMED = frozenset(
    """organic general generalized operation operations operative positive position intern
    internal international secondary primary being university animal emergency dependent
    dependence using discharged presentation presentations consumption communicating
    activity activities irritable irritability hyperactivity depressant depressants
    sensitivity testes candidal calculous extremity extremities radiating radiates
    radiate enteric enteral overlying overeating dissection affective urination mobility
    morbidity adiposity prematurity living alcoholic avoidant oppositional nutritional
    severed sever obstructive compressive personality""".split()
)
# It would also make "hepatitis" of "hepatic", and "prostatism" of "prostate".
_MEANINGFUL_ENDING = re.compile(r"\w{3,}(?:itis|ism|ness|ator|ization)s?")


def build_vocabulary(
    phrase_words: Counter[str],
    note_words: Iterable[str],
    english_words: Iterable[str],
    abbreviations: Mapping[str, str],
) -> Vocabulary:
    import snowballstemmer  # Here, since the yearly update imports this module without it.

    stemmer = snowballstemmer.stemmer("english")
    same: dict[str, str] = {}
    implied: dict[str, list[str]] = {}

    def stem(word: str) -> str:
        word = re.sub(r"(?<=\w{4})iz(?:ed|e|ing)$", "ization", word)
        if word in _UNSTEMMED or _MEANINGFUL_ENDING.fullmatch(word):
            return word.removesuffix("s") + "="
        return word if len(word) < 4 else str(stemmer.stemWord(word))

    words = [*(word for word, _ in phrase_words.most_common()), *note_words]
    first_with_root: dict[str, str] = {}
    for word in words:
        if (latin := _LATIN.fullmatch(word)) and word not in _UNSTEMMED:
            same.setdefault(stem(word), first_with_root.setdefault(latin[1], stem(word)))

    listed = ["history", "family"]
    for line in SYNONYMS.read_text(encoding="utf-8").splitlines():
        left, _, right = (part.split() for part in line.partition("#")[0].partition(">"))
        listed += left + right
        if right:
            implied |= {word: [*implied.get(word, []), *right] for word in left}
        else:
            joined = {same.get(stem(word), stem(word)) for word in left}
            members = [*map(stem, left), *(key for key, root in same.items() if root in joined)]
            same |= {member: stem(left[0]) for member in members}

    term_of_stem: dict[str, int] = {}
    terms = {}
    for word in [*words, *listed]:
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
