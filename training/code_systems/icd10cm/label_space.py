"""The ICD-10 label space: every code since 2015 under its headings, with its stem and its dates."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from notecoder.code_systems.icd10cm.code_sets import EXTERNAL_CAUSES
from notecoder.code_systems.icd10cm.notation import kind_of, table_heading
from notecoder.code_systems.icd10cm.procedures.families import procedure_families
from notecoder.code_systems.icd10cm.twins import families, plainest
from notecoder.coding.labels.facts import DIAGNOSIS, EXTERNAL_CAUSE, PROCEDURE
from notecoder.coding.labels.space import LabelSpace
from notecoder.training.code_systems.icd10cm.sources.order import Listed
from notecoder.training.code_systems.icd10cm.sources.tabular import TabularEntry
from notecoder.training.code_systems.icd10cm.succession import stand_ins

_COUNTED_UNTIL = "2023-09-30"  # The end of the last code set that was counted for long.
_INDEXED_ON = "2026-03-01"  # The phrases name this day's codes, so the stems are among those.


def build_label_space(
    listed: Mapping[str, Listed],
    tabular: Mapping[str, TabularEntry],
    lifetimes: Mapping[str, list[str]],
    predecessors: Mapping[str, list[str]],
    counts: Counter[str],
) -> LabelSpace:
    titles = {code: entry.title for code, entry in tabular.items() if "-" in code}
    titles |= {code: listed[code].title for code in sorted(listed)}
    index = {code: label for label, code in enumerate(titles)}
    labels = LabelSpace(
        codes=list(titles),
        titles=list(titles.values()),
        parents=[[index[p] for p in parents_of(code, titles, tabular)] for code in titles],
        billable=[code in listed and listed[code].billable for code in titles],
        counts=[counts[code] for code in titles],
        lifetimes={code: days for code, days in lifetimes.items() if any(days) and code in index},
    )
    labels = replace(labels, stand_ins=stand_ins(labels, predecessors))
    labels = replace(labels, counts=[math.ceil(rate) for rate in per_million(labels, counts)])
    return replace(labels, stems=_stems(labels, counts))


def parents_of(
    code: str, known: Mapping[str, object], tabular: Mapping[str, TabularEntry]
) -> list[str]:
    if kind_of(code) == "procedure":
        above = [table_heading(code)]
    elif "." in code:
        above = [code[:end].rstrip(".") for end in range(len(code) - 1, 2, -1)]
    elif code in tabular:
        above = [tabular[code].parent or ""]
    else:  # A category that is newer than the tabular list, or gone from it.
        above = [entry.parent or "" for head, entry in tabular.items() if head == f"{code[:2]}0"]
    return [heading for heading in above if heading in known and heading != code][:1]


def role_of(code: str) -> int:
    if kind_of(code) == "procedure":
        return PROCEDURE
    return EXTERNAL_CAUSE if code in EXTERNAL_CAUSES else DIAGNOSIS


def per_million(labels: LabelSpace, counts: Counter[str]) -> list[float]:
    """Of all diagnoses, or of all procedures. A newer code shares its predecessor's count."""
    totals: Counter[str] = Counter()
    for code, count in counts.items():
        totals[kind_of(code)] += count * (code not in EXTERNAL_CAUSES)
    shared = {code: float(count) for code, count in counts.items() if labels.is_billable(code)}
    newer = sorted((days[0], code) for code, days in labels.lifetimes.items())
    heirs = Counter(old for _, code in newer for old in labels.stand_ins.get(code, [])[:1])
    for first, code in newer:
        if first > _COUNTED_UNTIL and kind_of(code) == "diagnosis":
            for old in labels.stand_ins.get(code, [])[:1]:
                is_heir = labels.stand_ins.get(old, [])[:1] == [code]
                share = 1 if is_heir else (first < _INDEXED_ON) / (heirs[old] + 1)
                shared[code] = max(shared.get(code, 0), shared.get(old, 0) * share)
    return [1e6 * shared.get(code, 0) / (totals[kind_of(code)] or 1) for code in labels.codes]


def _stems(labels: LabelSpace, counts: Counter[str]) -> list[int]:
    stems = list(range(len(labels)))
    for stem, *twins in _families(labels, counts):
        for twin in twins:
            stems[labels.index[twin]] = labels.index[stem]
    # A code that was split is ranked as one with its plainest successor.
    for code, (_, last) in sorted(labels.lifetimes.items(), key=lambda p: p[1][1], reverse=True):
        if last and kind_of(code) == "diagnosis" and code in labels.stand_ins:
            own, heir = stems[labels.index[code]], stems[labels.index[labels.stand_ins[code][0]]]
            if last < _INDEXED_ON:
                stems[labels.index[code]] = heir
            elif labels.lifetimes.get(labels.codes[heir], [""])[0] > _INDEXED_ON:
                stems = [own if stem == heir else stem for stem in stems]
    return stems


def _families(labels: LabelSpace, counts: Counter[str]) -> Iterator[list[str]]:
    """Each with its stem first."""
    titles = {labels.codes[leaf]: labels.titles[leaf] for leaf in labels.billable_labels}
    yield from procedure_families(
        {code: title for code, title in titles.items() if kind_of(code) == "procedure"}, counts
    )
    lifetimes = {code: labels.lifetimes.get(code, ["", ""]) for code in titles}
    diagnoses = {
        code: title
        for code, title in titles.items()
        if kind_of(code) == "diagnosis" and not "" < lifetimes[code][1] < _INDEXED_ON
    }
    for family in families(diagnoses):
        indexed = [code for code in family if lifetimes[code][0] < _INDEXED_ON]
        yield [plainest(indexed or family, diagnoses), *family]
