"""From the wording of titles and indexes to what a note would say."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from notecoder.coding.match.lexicon import Source
from notecoder.training.coding.lexicon import Phrase
from notecoder.training.sources.index_terms import without_brackets

# What a title says is absent or unknown is never written in a note.
_UNWRITTEN = re.compile(
    r"\[.*?\]|\b(?:with or without|without|not (?:elsewhere|otherwise|stated|specified)|except"
    r"|whether|unspecified (?:as to|whether)|or not applicable|classifi(?:ed|able))\b[^,]*"
    r"|\b(?:unspecified|other specified|specified) (?:site|type|part|organism|nature)s?\b"
    r"|\b(?:initial|subsequent) episode of care|\bepisode of care|,? closed\b|^closed\b",
    re.IGNORECASE,
)
# The index's "not elsewhere classified" and "not otherwise specified". Left in, they would be
# spelled out as in a note, where NEC is necrotizing enterocolitis.
_CODERS_MARKS = re.compile(r"\b(?:NEC|NOS)\b", re.IGNORECASE)
# The neoplasm table's six columns, as clinicians say them.
BEHAVIOURS = (
    "cancer",
    "metastasis",
    "carcinoma in situ",
    "benign neoplasm",
    "neoplasm uncertain behavior",
    "neoplasm",
)
_LONGEST_ABBREVIATION = 6
_TITLE_FILLER = frozenset("with of and or the mention other site sites specified in to".split())


def as_written(text: str) -> str:
    return _CODERS_MARKS.sub("", _UNWRITTEN.sub("", without_brackets(text)))


def telling_words(title: str) -> set[str]:
    return set(re.findall(r"\w+", _UNWRITTEN.sub("", title).lower())) - _TITLE_FILLER


def read_phrase_lists(paths: Iterable[Path]) -> Iterator[tuple[str, str]]:
    """Each code and phrase, from lines of a code, a tab, and phrases parted by bars."""
    for path in paths:
        for line in path.read_text(encoding="utf-8").splitlines():
            code, texts = line.split("\t")
            yield from ((code, text.strip()) for text in texts.split("|"))


def synonym_phrases(
    synonyms: Iterable[tuple[str, str]], known: Iterable[Phrase], source: Source = Source.SYNONYM
) -> list[Phrase]:
    """Their codes are often loose, so they give only the names that no other source has."""

    def words(text: str) -> frozenset[str]:
        return frozenset(re.findall(r"\w\w+", text.lower())) - _TITLE_FILLER

    taken = {words(phrase.text) for phrase in known}
    return [
        Phrase(name, code, source)
        for name, code in synonyms
        if len(name) > _LONGEST_ABBREVIATION and words(name) not in taken
    ]
