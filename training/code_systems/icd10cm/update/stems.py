"""Which label is ranked for each new code."""

from collections.abc import Iterator
from dataclasses import replace

from notecoder.code_systems.icd10cm.notation import category, kind_of
from notecoder.code_systems.icd10cm.procedures.families import procedure_families
from notecoder.code_systems.icd10cm.twins import Details, details_of, families, plainest
from notecoder.coding.labels.space import LabelSpace
from notecoder.training.code_systems.icd10cm.update.changes import Changes


def with_stems(labels: LabelSpace, changes: Changes) -> LabelSpace:
    """An old stem goes on being ranked, since the phrases and the track record are its own."""
    index, added = labels.index, set(changes.added)
    stems, counts = list(labels.stems), list(labels.counts)
    fresh: dict[str, list[str]] = {}
    for family in _families(labels, changes):
        known = [code for code in family if code not in added]
        stem = stems[index[(known or family)[0]]]
        for code in added.intersection(family):
            stems[index[code]] = stem
            fresh |= {} if known else {code: family}

    def details(codes: list[str]) -> set[Details]:
        return {details_of(c, labels.title(c)) for c in codes if labels.is_valid(c, changes.day)}

    grouped, joined = replace(labels, stems=list(stems)), dict[int, list[str]]()
    for code in sorted(changes.retired, key=lambda code: stems[index[code]] != index[code]):
        heir, stem = labels.stand_ins.get(code, [""])[0], stems[index[code]]
        if heir in added:
            counts[index[heir]] = max(counts[index[heir]], counts[index[code]])
        twins = joined.setdefault(stem, grouped.twins(code))
        # The rules tell twins apart only by their details.
        if (family := fresh.get(heir, [])) and not details(family) & details(twins):
            twins += family
            for twin in family:
                stems[index[twin]] = stem
                fresh.pop(twin, None)
    return replace(labels, stems=stems, counts=counts)


def _families(labels: LabelSpace, changes: Changes) -> Iterator[list[str]]:
    """Each with its plainest or most used code first."""
    codes = [labels.codes[leaf] for leaf in labels.billable_labels]
    if any(kind_of(code) == "procedure" for code in changes.added):
        procedures = {code: labels.title(code) for code in codes if kind_of(code) == "procedure"}
        yield from procedure_families(
            procedures, dict(zip(labels.codes, labels.counts, strict=True))
        )
    touched = {category(code) for code in changes.added}
    titles = {
        code: labels.title(code)
        for code in codes
        if category(code) in touched and kind_of(code) == "diagnosis"
        if labels.is_valid(code, changes.day)
    }
    for family in families(titles):
        first = plainest(family, titles)
        yield [first, *(code for code in family if code != first)]
