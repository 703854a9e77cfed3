"""What ICD-10 takes from the project's ICD-9-CM data, through the GEMs."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from notecoder.code_systems.icd9cm.notation import dotted as dotted_icd9
from notecoder.code_systems.icd9cm.notation import kind_of as kind_of_icd9
from notecoder.code_systems.icd10cm.code_sets import EXTERNAL_CAUSES
from notecoder.code_systems.icd10cm.notation import dotted, kind_of
from notecoder.coding.labels.facts import Kind
from notecoder.coding.labels.space import LabelSpace
from notecoder.coding.match.lexicon import Source
from notecoder.training.code_systems.icd9cm.open_data import DATA, OpenData
from notecoder.training.code_systems.icd9cm.phrases import clinician_phrases
from notecoder.training.coding.labelled_notes import read_labelled_notes
from notecoder.training.coding.lexicon import Phrase
from notecoder.training.coding.usage import Discharge
from notecoder.training.sources.gems import Mapping, read_gems

_TO_ICD10: dict[Kind, str] = {"diagnosis": "2018_I9gem.txt", "procedure": "gem_i9pcs.txt"}
_TO_ICD9: dict[Kind, str] = {"diagnosis": "2018_I10gem.txt", "procedure": "gem_pcsi9.txt"}
# A phrase is borrowed only if one stem has this share of the uses of its code's equivalents.
_CLEAR_SHARE = 0.9


class Borrowed:
    def __init__(self, folder: Path) -> None:
        self._data, self._gems = OpenData(folder), folder / "gems"

    @property
    def notes(self) -> list[str]:
        """Public clinical text, for the vocabulary."""
        return self._data.mtsamples + self._data.case_reports

    @property
    def filler(self) -> list[str]:
        return self._data.mtsamples + self._data.case_reports[::4]

    @property
    def abbreviations(self) -> dict[str, str]:
        return self._data.abbreviations

    @cached_property
    def _to_icd10(self) -> dict[str, Mapping]:
        return {
            dotted_icd9(code, kind): _written(mapping, kind)
            for kind, name in _TO_ICD10.items()
            for code, mapping in read_gems(self._gems / name).items()
        }

    def to_icd9(self, labels: LabelSpace) -> dict[str, tuple[bool, list[list[str]]]]:
        """Without the twins that map as their stem does, which are most of the GEMs."""
        mapped = {
            code: (found.approximate, [[dotted_icd9(c, kind) for c in a] for a in found[1]])
            for kind, name in _TO_ICD9.items()
            for undotted, found in read_gems(self._gems / name).items()
            if (code := dotted(undotted) if kind == "diagnosis" else undotted) in labels.index
        }
        stem_of = {code: labels.twins(code)[0] for code in mapped}
        return {c: m for c, m in mapped.items() if c == stem_of[c] or m != mapped.get(stem_of[c])}

    def external_causes(self, known: Counter[str]) -> Counter[str]:
        """California counts these apart, so the survey's shares stand in, at the same scale."""
        survey = Counter(code for d in self._data.discharges for code in d.codes)
        scale = sum(n for code, n in known.items() if kind_of(code) == "diagnosis") / sum(
            n for code, n in survey.items() if kind_of_icd9(code) == "diagnosis"
        )
        counts: Counter[str] = Counter()
        for old, mapping in self._to_icd10.items():
            codes = [c for codes in mapping.alternatives for c in codes if c in EXTERNAL_CAUSES]
            counts.update({code: round(scale * survey[old] / len(codes)) for code in codes})
        return +counts

    def discharges(self, labels: LabelSpace) -> list[Discharge]:
        """The survey's, with each code as its most used equivalent."""
        usual = {old: shares.most_common(1)[0][0] for old, shares in self._shares(labels, False)}
        return [
            Discharge(d.age, list(dict.fromkeys(usual[c] for c in d.codes if c in usual)))
            for d in self._data.discharges
        ]

    def phrases(self, labels: LabelSpace) -> list[Phrase]:
        clear = {
            old: stem
            for old, shares in self._shares(labels, True)
            for stem, uses in shares.most_common(1)
            if uses >= _CLEAR_SHARE * shares.total() and kind_of(stem) == "diagnosis"
        }
        return [
            Phrase(phrase.text, clear[phrase.code], Source.BORROWED)
            for phrase in clinician_phrases()
            if phrase.code in clear and not phrase.partner
        ]

    def _shares(self, labels: LabelSpace, whole: bool) -> Iterator[tuple[str, Counter[str]]]:
        """The uses of each ICD-9 code's equivalent stems. If `whole`, none is half of a pair."""
        for old, mapping in self._to_icd10.items():
            shares: Counter[str] = Counter()
            for first, *others in mapping.alternatives:
                if labels.is_billable(first) and not (whole and others):
                    stem = labels.twins(first)[0]
                    shares[stem] += 1 + max(labels.counts[labels.index[c]] for c in (first, stem))
            if shares:
                yield old, shares


def labelled_texts(open_data: Path | None) -> list[str]:
    """The notes that are labelled in both systems."""
    mtsamples = OpenData(open_data).mtsamples if open_data else []
    return mtsamples + [note.text for note in read_labelled_notes(DATA, ())]


def _written(mapping: Mapping, kind: Kind) -> Mapping:
    if kind == "procedure":
        return mapping
    return mapping._replace(alternatives=[list(map(dotted, a)) for a in mapping.alternatives])
