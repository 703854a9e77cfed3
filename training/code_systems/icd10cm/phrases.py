"""Every wording that the sources give for a stem."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from notecoder.code_systems.icd10cm.code_sets import INJURIES, CodeSet
from notecoder.code_systems.icd10cm.notation import category, kind_of
from notecoder.code_systems.icd10cm.twins import details_of, without_details, without_side
from notecoder.coding.labels.space import LabelSpace
from notecoder.coding.match.lexicon import Source
from notecoder.training.code_systems.icd10cm.sources.tabular import TabularEntry
from notecoder.training.coding.lexicon import Phrase
from notecoder.training.coding.phrase_text import BEHAVIOURS, as_written, telling_words
from notecoder.training.sources.index_terms import IndexEntry

_IS_DEFAULT = re.compile(r"unspecified|without|\bnot (?!elsewhere)|uncomplicated", re.IGNORECASE)
# The tabular list's own default: a fracture is displaced unless the note says otherwise.
_DISPLACED = re.compile(r"^displaced\b", re.IGNORECASE)
_DETAILS = re.compile(
    r"\b(?:(?:first|second|third|unspecified) trimester|(?:initial|subsequent) encounter)\b", re.I
)
# Siblings here are told apart by a number, which a rule reads.
_NUMBERED = CodeSet("Z3A Z68 R29.7 R40.2 T31 T32 Y90 P05 P07 H54")
_MOST_EXTRA_WORDS, _MOST_SIBLINGS = 2, 8
_LONGEST_INCLUSION = 12  # In words. Longer ones are instructions.


def title_phrases(labels: LabelSpace, stems: Iterable[str]) -> Iterator[Phrase]:
    for code in stems:
        yield Phrase(without_details(code, labels.title(code)), code, Source.TITLE)


def _wordings(path: tuple[str, ...]) -> list[str]:
    """Term by term, or a "without" would take all the terms under it along."""
    return IndexEntry(tuple(as_written(term) for term in path)).wordings()


def index_phrases(entries: Iterable[IndexEntry]) -> Iterator[Phrase]:
    for entry in entries:
        partners = entry.codes[::-1] if len(entry.codes) == 2 else ("",)
        for text in _wordings(entry.path):
            for code, partner in zip(entry.codes, partners, strict=False):
                yield Phrase(text, code, Source.INDEX, partner)


def neoplasm_phrases(entries: Iterable[IndexEntry]) -> Iterator[Phrase]:
    for entry in entries:
        if len(entry.codes) == len(BEHAVIOURS) and len(entry.path) > 1:
            for site in _wordings(entry.path[1:]):
                for behaviour, code in zip(BEHAVIOURS, entry.codes, strict=True):
                    yield Phrase(f"{site} {behaviour}", code, Source.TABLE)


def inclusion_phrases(tabular: dict[str, TabularEntry]) -> Iterator[Phrase]:
    for code, entry in tabular.items():
        if "-" in code:
            continue
        # A heading's title names its default code, but an injury's category lists body parts.
        terms = entry.inclusions if "." in code or code not in INJURIES else []
        for text in (entry.title, *terms):
            if len(text.split()) <= _LONGEST_INCLUSION and not text.endswith(":"):
                yield Phrase(text, code, Source.INCLUSION)


class StemFinder:
    """Takes a phrase to its stem: the default code, and siblings that a word or two selects."""

    def __init__(self, labels: LabelSpace) -> None:
        self._labels = labels
        self.stem = cache(self._default_stem)
        self._siblings = cache(self._sibling_words)
        self.is_sided = cache(self._is_sided)

    def place(self, phrases: Iterable[Phrase]) -> Iterator[Phrase]:
        for phrase in phrases:
            if not (code := self.stem(phrase.code)):
                continue
            text = phrase.text
            if phrase.source not in (Source.CLINICIAN, Source.BORROWED):
                text = _DETAILS.sub("", as_written(text))
                text = _DISPLACED.sub("", text) if code in INJURIES else text
            if self.is_sided(code):
                text = without_side(text)
            yield Phrase(text, code, phrase.source, self.stem(phrase.partner))
            if phrase.source in (Source.CLINICIAN, Source.INDEX):
                for sibling, words in self._siblings(code):
                    yield Phrase(f"{text} {words}", sibling, Source.DIGITS)

    def shared_title(self, code: str) -> str:
        """What the titles of all its twins say."""
        title = without_details(code, self._labels.title(code))
        return without_side(title) if self.is_sided(code) else title

    def _is_sided(self, code: str) -> bool:
        labels = self._labels
        return len({details_of(twin, labels.title(twin)).side for twin in labels.twins(code)}) > 1

    def _default_stem(self, code: str) -> str:
        labels = self._labels
        if labels.is_billable(code):
            return labels.twins(code)[0]
        heading = code if code in labels.index else code[:-1].rstrip("X.")
        if heading not in labels.index or kind_of(code) == "procedure":
            return ""
        under = (labels.codes[leaf] for leaf in labels.billable_under(labels.index[heading]))
        stems = {labels.twins(leaf)[0] for leaf in under if leaf.startswith(code)}
        said = self._words(heading) | {"displaced"}
        return max(sorted(stems), key=lambda stem: self._plainness(stem, said), default="")

    def _plainness(self, stem: str, said: set[str]) -> tuple[int, int]:
        labels = self._labels
        defaults = len(_IS_DEFAULT.findall(without_details(stem, labels.title(stem))))
        return defaults - len(self._words(stem) - said), sum(
            labels.counts[labels.index[twin]] for twin in labels.twins(stem)
        )

    def _sibling_words(self, code: str) -> list[tuple[str, str]]:
        labels = self._labels
        above = labels.parents[labels.index[code]]
        while above and code[7:] and len(labels.codes[above[0]]) > 6:
            above = labels.parents[above[0]]
        heading = labels.codes[above[0]] if above else ""
        if "." not in heading or code in _NUMBERED or self.stem(heading) != code:
            return []
        stems = {labels.twins(labels.codes[leaf])[0] for leaf in labels.billable_under(above[0])}
        own = self._words(code)
        return [
            (sibling, " ".join(sorted(extra)))
            for sibling in (sorted(stems - {code}) if len(stems) <= _MOST_SIBLINGS else ())
            if 0 < len(extra := self._words(sibling) - own) <= _MOST_EXTRA_WORDS
            and category(sibling) == category(code)
            and own - {"displaced"} <= self._words(sibling)
        ]

    def _words(self, code: str) -> set[str]:
        title = without_details(code, self._labels.title(code))
        return telling_words(without_side(title)) - {"unspecified"}
