"""The label space after a release. Old labels keep their numbers, parents and stems."""

import datetime
from collections.abc import Iterator, Mapping
from dataclasses import replace

from notecoder.code_systems.icd10cm.notation import category, kind_of, table_heading
from notecoder.coding.labels.space import LabelSpace
from notecoder.training.code_systems.icd10cm.label_space import parents_of
from notecoder.training.code_systems.icd10cm.succession import day_before, stand_ins
from notecoder.training.code_systems.icd10cm.update.changes import Changes
from notecoder.training.code_systems.icd10cm.update.dates import fiscal_year
from notecoder.training.code_systems.icd10cm.update.likeness import shared_start
from notecoder.training.code_systems.icd10cm.update.release import Release
from notecoder.training.code_systems.icd10cm.update.stems import with_stems


def updated_labels(old: LabelSpace, release: Release, changes: Changes) -> LabelSpace:
    new = _new_titles(old, release, changes)
    codes = [*old.codes, *new]
    index, added = {code: label for label, code in enumerate(codes)}, set(changes.added)
    last_day = datetime.date(fiscal_year(changes.day), 9, 30).isoformat()
    labels = replace(
        old,
        codes=codes,
        titles=[*map(changes.titles.get, old.codes, old.titles), *new.values()],
        parents=[*old.parents, *(_parents(code, index, old, release) for code in new)],
        billable=[old.is_billable(code) or code in added for code in codes],
        counts=[*old.counts, *[0] * len(new)],
        stems=[*old.stems, *range(len(old), len(codes))],
        period=[old.period[0], max(old.period[1], last_day)],
        lifetimes=_lifetimes(old, changes),
    )
    labels = replace(labels, stand_ins=_stand_ins(labels, release.predecessors, changes))
    return with_stems(labels, changes)


def _new_titles(old: LabelSpace, release: Release, changes: Changes) -> dict[str, str]:
    titles = {
        c: entry.title for each in release.listings.values() for c, entry in each.codes.items()
    }
    for code in changes.added:
        # A plain codes file has no headings, but the rules and the indexes name these two.
        heading = table_heading(code) if kind_of(code) == "procedure" else category(code)
        titles.setdefault(heading, titles[code].partition(",")[0])
        if code[7:]:
            titles.setdefault(code[:7].rstrip("X."), titles[code].rsplit(",", 1)[0])
    new = {code: titles[code] for code in sorted(titles) if code not in old.index}
    sections = {release.tabular[c].parent or "" for c in new if c in release.tabular}
    fresh = sorted(section for section in sections if "-" in section and section not in old.index)
    return {section: release.tabular[section].title for section in fresh} | new


def _parents(code: str, index: Mapping[str, int], old: LabelSpace, release: Release) -> list[int]:
    is_listed = code in release.tabular or "." in code or kind_of(code) == "procedure"
    if is_listed and (known := parents_of(code, index, release.tabular)):
        return [index[heading] for heading in known]
    if kind_of(code) == "procedure":
        return []
    # A category goes beside its neighbour, and a section into its neighbour's chapter.
    categories = [c for c in old.codes if len(c) == 3]
    nearest = max(
        categories,
        key=lambda c: (shared_start(c, code), c < code, c if c < code else ""),
    )
    above = old.parents[old.index[nearest]]
    return (old.parents[above[0]] or above) if "-" in code and above else above


def _lifetimes(old: LabelSpace, changes: Changes) -> dict[str, list[str]]:
    first = changes.day.isoformat()
    lifetimes = old.lifetimes | {code: [first, ""] for code in changes.added}
    for code in changes.retired:
        lifetimes[code] = [lifetimes.get(code, [""])[0], day_before(first).isoformat()]
    for code in changes.restored:  # A lifetime has no gaps, so it is valid in between too.
        lifetimes[code] = [lifetimes[code][0], ""]
    return {code: days for code, days in lifetimes.items() if any(days)}


def _stand_ins(
    labels: LabelSpace, predecessors: Mapping[str, list[str]], changes: Changes
) -> dict[str, list[str]]:
    """A conversion table that comes after its codes still gives them their predecessors."""

    def older(code: str, day: str, seen: set[str]) -> Iterator[str]:
        """Where years are skipped, a predecessor may itself be new, or never known."""
        for other in predecessors.get(code, []):
            if labels.is_billable(other) and labels.lifetimes.get(other, [""])[0] < day:
                yield other
            elif other not in seen:
                yield from older(other, day, seen | {other})

    known = {
        code: list(dict.fromkeys(older(code, first, {code})))
        for code, (first, _) in labels.lifetimes.items()
    }
    found, kept = stand_ins(labels, known), labels.stand_ins
    merged = found | kept
    for code in found.keys() & kept.keys() & {*changes.retired}:
        heirs = [other for other in found[code] if labels.is_valid(other, changes.day)]
        merged[code] = list(dict.fromkeys(heirs + kept[code]))
    return merged
