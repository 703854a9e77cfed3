"""What an update changed, for the terminal and the model's card."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from notecoder.code_systems.icd10cm.notation import kind_of
from notecoder.coding.knowledge import Knowledge
from notecoder.runtime.bundle import CARD, Bundle, Manifest
from notecoder.training.code_systems.icd10cm.update.changes import Changes
from notecoder.training.code_systems.icd10cm.update.dates import fiscal_year
from notecoder.training.code_systems.icd10cm.update.release import Release
from notecoder.training.reports import markdown_table

_KINDS = {"diagnosis": "diagnoses", "procedure": "procedures"}
_MOST_NAMED = 12


def summary(old: Knowledge, new: Knowledge, release: Release, changes: Changes) -> str:
    labels = new.labels
    counted = {
        "New codes": changes.added,
        "Of those, ranked as zero-shot labels": [
            code for code in changes.added if new.facts.ranked[labels.index[code]]
        ],
        "Retired codes": changes.retired,
        "Restored codes": changes.restored,
        "Revised titles": [*changes.titles],
    }
    rows = [
        [name, *(f"{sum(kind_of(code) == kind for code in codes):,}" for kind in _KINDS)]
        for name, codes in counted.items()
    ]
    phrases = len(old.lexicon.label)
    moved = (new.lexicon.label[:phrases] != old.lexicon.label).sum()
    drugs = len(new.tables.drugs) - len(old.tables.drugs)
    lines = [
        f"Added {len(new.lexicon.label) - phrases:,} phrases and {drugs:,} drug names."
        f" Moved {moved:,} phrases from old codes to new ones.",
        *(f"Read {PurePath(name).name}: {what}." for name, what in release.used.items()),
        *_remarks(old, new, release, changes),
    ]
    return "\n\n".join(
        [
            f"From {old.edition} to {new.edition}, in effect from {changes.day}.",
            markdown_table(["", *map(str.title, _KINDS.values())], rows),
            "\n".join(f"- {line}" for line in lines),
        ]
    )


def _remarks(old: Knowledge, new: Knowledge, release: Release, changes: Changes) -> Iterator[str]:
    if release.skipped:
        yield f"Skipped {_some([PurePath(name).name for name in release.skipped])}."
    if changes.retired:
        yield f"Retired {_some(changes.retired)}."
    for kind, name in _KINDS.items():
        if kind not in release.listings:
            yield f"No file listed the {name}, so their code set stays as it was."
    if fiscal_year(changes.day) > int(old.labels.period[1][:4]) + 1:
        yield (
            f"Warning: years were skipped. Dates between {old.labels.period[1]} and {changes.day}"
            f" get {old.edition}'s codes. To mend that, update one year at a time."
        )
    diagnoses = [code for code in changes.added if kind_of(code) == "diagnosis"]
    if orphans := [code for code in diagnoses if code not in new.labels.stand_ins]:
        advice = " The conversion table names most." * (not release.predecessors)
        yield f"No predecessor is known for {len(orphans):,} new diagnoses.{advice}"
    if diagnoses and not release.index:
        yield "No index was given, so the new diagnoses have fewer names."


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" and {more:,} more" * (more > 0)


def card(manifest: Manifest, start: Bundle, changes: str) -> str:
    path = start.folder / CARD
    earlier = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    return (
        f"# {manifest.name}, version {manifest.version}\n\n"
        f"`notecoder update-codes` made this from version {start.manifest.version}, whose card"
        " follows. Nothing was retrained or measured anew. A new code is known only by its"
        " published names, so it is missed more often than an old one. Its age, sex and principal"
        " edits are its predecessor's, not the Medicare Code Editor's.\n\n"
        f"{changes}\n\n{re.sub('(?m)^# ', '## Before: ', earlier)}"
    )
