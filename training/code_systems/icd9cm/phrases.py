"""Every wording that the sources give for a billable code."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from notecoder.code_systems.icd9cm.code_sets import NEOPLASMS, CodeSet
from notecoder.code_systems.icd9cm.completion import DIABETES, stem_of
from notecoder.code_systems.icd9cm.notation import dotted
from notecoder.coding.labels.space import LabelSpace
from notecoder.coding.match.lexicon import Source
from notecoder.training.code_systems.icd9cm.drugs import drug_rows
from notecoder.training.code_systems.icd9cm.open_data import DATA, OpenData
from notecoder.training.coding.lexicon import Phrase
from notecoder.training.coding.phrase_text import (
    BEHAVIOURS,
    as_written,
    read_phrase_lists,
    synonym_phrases,
    telling_words,
)
from notecoder.training.sources.index_terms import IndexEntry

CLINICIAN_PHRASES = DATA / "phrases"

_IS_DEFAULT = re.compile(r"unspecified|without|not stated", re.IGNORECASE)
# The titles of these codes say "lower leg" where a note says "knee".
_BY_JOINT = CodeSet("711 712 715 716 718 719.0-719.6 719.8 719.9 730")
_JOINTS = {
    "1": ["shoulder"],
    "2": ["elbow"],
    "3": ["wrist"],
    "4": ["hand", "finger"],
    "5": ["hip"],
    "6": ["knee"],
    "7": ["ankle", "foot", "toe"],
    "9": ["multiple joints"],
}
_MOST_DIGIT_WORDS = 2


def collect_phrases(data: OpenData) -> list[Phrase]:
    labels = data.labels
    found = [
        *clinician_phrases(),
        *(
            Phrase(labels.titles[leaf], labels.codes[leaf], Source.TITLE)
            for leaf in labels.billable_labels
        ),
        *(phrase for entry in data.index for phrase in _index_phrases(entry)),
        *_inclusion_phrases(data),
        *_drug_phrases(data),
        *_icd10_phrases(data),
    ]
    digits = _Digits(labels)
    known = [billable for phrase in found for billable in digits.complete(phrase)]
    added = synonym_phrases(data.synonyms, known)
    return known + [billable for phrase in added for billable in digits.complete(phrase)]


def clinician_phrases() -> list[Phrase]:
    codes_of = defaultdict(list)
    for code, text in read_phrase_lists(sorted(CLINICIAN_PHRASES.glob("*.tsv"))):
        codes_of[text].append(code)
    return [
        # A phrase listed under diabetes and under a complication names both.
        Phrase(text, code, Source.CLINICIAN, next(partners, ""))
        for text, codes in codes_of.items()
        for code in codes
        for partners in [(other for other in codes if (other in DIABETES) != (code in DIABETES))]
    ]


def _index_phrases(entry: IndexEntry) -> Iterator[Phrase]:
    if len(entry.codes) == len(BEHAVIOURS):
        if entry.path[0].startswith("Neoplasm") and len(entry.path) > 1:
            for site in replace(entry, path=entry.path[1:]).wordings():
                for behaviour, code in zip(BEHAVIOURS, entry.codes, strict=True):
                    yield Phrase(f"{site} {behaviour}", code, Source.TABLE)
        return
    for text in entry.wordings():
        if len(entry.codes) == 3:  # The hypertension table.
            for kind, code in zip(("malignant", "benign", ""), entry.codes, strict=True):
                yield Phrase(f"{kind} {text}", code, Source.TABLE)
        else:
            partners = entry.codes[::-1] if len(entry.codes) == 2 else ("",)
            for code, partner in zip(entry.codes, partners, strict=False):
                yield Phrase(text, code, Source.INDEX, partner)


def _inclusion_phrases(data: OpenData) -> Iterator[Phrase]:
    for code, entry in data.tabular.items():
        # Under neoplasms and injuries, the terms are bare body parts.
        if code not in NEOPLASMS and not ("800" <= code < "996"):
            yield from (Phrase(text, code, Source.INCLUSION) for text in entry.inclusions)


def _drug_phrases(data: OpenData) -> Iterator[Phrase]:
    for name, row in drug_rows(data).items():
        for event in ("overdose", "poisoning", "ingestion"):
            yield Phrase(f"{name} {event}", row.poisoning, Source.TABLE)
        yield Phrase(f"{name} adverse effect", row.therapeutic, Source.TABLE)


def _icd10_phrases(data: OpenData) -> Iterator[Phrase]:
    targets: dict[str, Counter[str]] = defaultdict(Counter)
    for icd10, mapping in data.to_icd9.items():
        if len(icd10) == 7 and icd10[6] > "A":  # Later encounters map to aftercare.
            continue
        # A partial code goes where its "unspecified" member does.
        votes = 3 if icd10.rstrip("AX").endswith("9") else 1
        for length in range(3, len(icd10) + 1):
            singles = (codes[0] for codes in mapping.alternatives if len(codes) == 1)
            targets[icd10[:length]].update({dotted(code, "diagnosis"): votes for code in singles})
    counts = dict(zip(data.labels.codes, data.labels.counts, strict=True))
    for entry in data.icd10_terms:
        if found := targets.get(entry.codes[0]):
            code = max(found, key=lambda code: (found[code], counts.get(code, 0)))
            yield from (Phrase(text, code, Source.ICD10) for text in entry.wordings()[:2])


class _Digits:
    """Takes a phrase to full digits: the default code, and siblings that a word or two selects."""

    def __init__(self, labels: LabelSpace) -> None:
        self._labels = labels
        self._default = cache(self._default_code)
        self._siblings = cache(self._sibling_words)

    def complete(self, phrase: Phrase) -> Iterator[Phrase]:
        if not (code := self._default(phrase.code)):
            return
        text = phrase.text
        if phrase.source is not Source.CLINICIAN:
            text = as_written(text)
        yield Phrase(text, code, phrase.source, self._default(phrase.partner))
        if phrase.source in (Source.CLINICIAN, Source.INDEX):
            for sibling, words in self._siblings(code):
                yield Phrase(f"{text} {words}", sibling, Source.DIGITS)

    def _default_code(self, code: str) -> str:
        labels = self._labels
        if code not in labels.index:
            return ""
        leaf = max(
            labels.billable_under(labels.index[code]),
            key=lambda leaf: (len(_IS_DEFAULT.findall(labels.titles[leaf])), labels.counts[leaf]),
        )
        return stem_of(labels, labels.codes[leaf])

    def _sibling_words(self, code: str) -> list[tuple[str, str]]:
        labels = self._labels
        if len(code) != 6 or code.startswith("E") or self._default(code[:-1]) != code:
            return []
        found = []
        for label in labels.children[labels.index[code[:-1]]]:
            sibling = labels.codes[label]
            if sibling == code or stem_of(labels, sibling) != sibling:
                continue
            if sibling in _BY_JOINT:
                found += [(sibling, joint) for joint in _JOINTS.get(sibling[-1], [])]
            elif 0 < len(extra := self._words(sibling) - self._words(code)) <= _MOST_DIGIT_WORDS:
                found.append((sibling, " ".join(sorted(extra))))
        return found

    def _words(self, code: str) -> set[str]:
        return telling_words(self._labels.title(code))


def disease_names() -> list[str]:
    diseases = CodeSet("001-999")
    return sorted({phrase.text for phrase in clinician_phrases() if phrase.code in diseases})
