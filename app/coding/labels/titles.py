"""Label titles as the network reads them."""

from notecoder.arrays import Ints
from notecoder.coding.match.vocabulary import Vocabulary
from notecoder.text.abbreviations import Abbreviations
from notecoder.text.note import NoteReader

# "With", "without" and "other" stay: they tell siblings apart.
_STOP_WORDS = frozenset({"of", "the", "and", "or", "in", "to", "as", "by", "for"})


def title_terms(titles: list[str], vocabulary: Vocabulary) -> Ints:
    """(titles, words)"""
    reader = NoteReader(Abbreviations(vocabulary.abbreviations))
    words = [[w for w in reader.phrase_words(title) if w not in _STOP_WORDS] for title in titles]
    return vocabulary.encode_padded(words, max(map(len, words)))
