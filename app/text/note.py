"""A note as the coder reads it: words, with their place and what is asserted of them."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from notecoder.arrays import Ints
from notecoder.runtime.interruption import stopping_point
from notecoder.text.abbreviations import Abbreviations
from notecoder.text.assertion import FAMILY, HISTORICAL, NEGATED, sentence_assertions
from notecoder.text.escapes import ShownText
from notecoder.text.layout import Layout, read_page
from notecoder.text.sections import SECTION
from notecoder.text.spelling import Speller
from notecoder.text.tick_boxes import unticked_words
from notecoder.text.tokens import tokenize

_PAUSES = frozenset(",:()")
_SECTION_FLAGS = {
    SECTION["family_history"]: FAMILY,
    SECTION["past_history"]: HISTORICAL,
    SECTION["surgical_history"]: HISTORICAL,
}


@dataclass(frozen=True)
class Note:
    """One entry a word, without headings. The words of an abbreviation share its offsets."""

    text: str
    words: list[str]
    starts: Ints
    ends: Ints
    sentence: Ints
    clause: Ints  # Rises at every comma, colon and bracket, as well as with each sentence.
    section: Ints
    flags: Ints  # The bits of text/assertion.py.
    layout: Layout

    def sentence_span(self, position: int) -> tuple[int, int]:
        first, end = self.sentence.searchsorted(self.sentence[position] + np.arange(2))
        return int(first), int(end)


class NoteReader:
    def __init__(self, abbreviations: Abbreviations, speller: Speller | None = None) -> None:
        self._abbreviations = abbreviations
        self._speller = speller

    def read(self, original: str) -> Note:
        shown = ShownText(original)
        text = shown.text
        page = read_page(text)
        tokens, gaps, sections = page.words.tokens, page.words.gaps, page.sections
        opens = [*page.words.opens, True]
        for heading in page.headings:
            opens[heading.start : heading.stop] = [False] * len(heading)
        for heading in page.headings:
            opens[heading.start] = opens[heading.stop] = True
        heading_starts = {heading.start for heading in page.headings}
        mended, known = self._mend(tokens.words), self._abbreviations.known
        unticked = unticked_words(text, tokens)

        words: list[str] = []
        sources: list[int] = []
        flags: list[int] = []
        for first, end in pairwise(index for index, opening in enumerate(opens) if opening):
            stopping_point()
            if first in heading_starts:
                continue
            written = text[tokens.starts[first] : tokens.ends[end - 1]]
            # A sentence of one word in capitals is most likely an abbreviation in a list.
            case_tells = end - first == 1 or not (written.isupper() or written.islower())
            sentence = mended[first:end]
            spelled: list[str] = []
            spelled_gaps: list[str] = []
            origins: list[int] = []
            for index, word in enumerate(sentence, first):
                sense = [word]
                if word in known:
                    stopping_point()
                    ends_clause = index + 1 == end or "," in gaps[index + 1]
                    sense = self._abbreviations.spell_out(
                        sentence, index - first, tokens.written[index], ends_clause, case_tells
                    )
                spelled += sense
                spelled_gaps += [gaps[index], *[" "] * (len(sense) - 1)]
                origins += [index] * len(sense)
            sources += origins
            words += spelled
            inherited = _SECTION_FLAGS.get(sections[first], 0)
            flags += [f | inherited for f in _assertions(spelled, spelled_gaps, origins, unticked)]

        pauses = [gap != " " and not _PAUSES.isdisjoint(gap) for gap in gaps]
        source = np.array(sources, dtype=np.int64)
        return Note(
            original,
            words,
            starts=np.array(shown.starts(tokens.starts), dtype=np.int64)[source],
            ends=np.array(shown.ends(tokens.ends), dtype=np.int64)[source],
            sentence=np.cumsum(opens)[source],
            clause=np.cumsum(np.logical_or(opens, pauses))[source],
            section=np.array(sections, dtype=np.int64)[source],
            flags=np.array(flags, dtype=np.int64),
            layout=page.layout.in_original(shown),
        )

    def phrase_words(self, phrase: str) -> list[str]:
        """The words of a title or a phrase, spelled out as they would be in a note."""
        tokens = tokenize(phrase)
        spelled = []
        for index, word in enumerate(tokens.words):
            if word in self._abbreviations.known:
                spelled += self._abbreviations.spell_out(
                    tokens.words, index, tokens.written[index], True, True
                )
            else:
                spelled.append(word)
        return spelled

    def _mend(self, words: list[str]) -> list[str]:
        if self._speller is None:
            return words
        mended = {word: self._speller.mend(word) for word in set(words)}
        return [mended[word] for word in words]


def _assertions(
    words: list[str], gaps: list[str], origins: list[int], unticked: set[int]
) -> list[int]:
    """An empty box's label is negated, and is no cue: "☒ Yes ☐ No" denies nothing."""
    if unticked.isdisjoint(origins):
        return sentence_assertions(words, gaps)
    kept = [place for place, origin in enumerate(origins) if origin not in unticked]
    kept_gaps = ["".join(gaps[before + 1 : place + 1]) for before, place in pairwise([-1, *kept])]
    flags = sentence_assertions([words[place] for place in kept], kept_gaps)
    by_place = dict(zip(kept, flags, strict=True))
    return [by_place.get(place, NEGATED) for place in range(len(words))]
