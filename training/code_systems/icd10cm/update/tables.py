"""A bundle's edits, tabular notes and drug table after a release."""

from dataclasses import replace
from typing import Any

from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.space import LabelSpace
from notecoder.coding.labels.tables import CodeTables
from notecoder.errors import UserError
from notecoder.text.abbreviations import Abbreviations
from notecoder.text.note import NoteReader
from notecoder.training.code_systems.icd10cm.drugs import drug_rows, drug_table
from notecoder.training.code_systems.icd10cm.phrases import StemFinder
from notecoder.training.code_systems.icd10cm.tabular_notes import tabular_notes
from notecoder.training.code_systems.icd10cm.update.changes import Changes
from notecoder.training.code_systems.icd10cm.update.likeness import models_for
from notecoder.training.code_systems.icd10cm.update.release import Release

_POA = "poa_exempt"
_MOST_NO_LONGER_EXEMPT, _FEW = 0.01, 3


def updated_tables(
    old: Knowledge, labels: LabelSpace, release: Release, changes: Changes
) -> CodeTables:
    tables, reader = old.tables, NoteReader(Abbreviations(old.vocabulary.abbreviations))
    models = {code: models_for(code, labels, old.labels) for code in changes.added}
    edits = {}
    for name, codes in tables.edits.items():
        listed = set(codes)
        alike = (code for code, its in models.items() if its and listed.issuperset(its))
        edits[name] = [*codes, *(code for code in alike if code not in listed)]
    if release.poa_exempt:
        edits[_POA] = _exempt(tables.edits.get(_POA, []), release.poa_exempt, labels, changes)
    notes: dict[str, Any] = {
        # A retired code keeps its notes, for the days when it was valid.
        field: {c: note for c, note in getattr(tables, field).items() if c not in release.tabular}
        | fresh
        for field, fresh in tabular_notes(release.tabular).items()
    }
    drugs = drug_table(drug_rows(release.drugs, StemFinder(labels)), {}, reader)
    return replace(tables, edits=edits, drugs=tables.drugs | drugs, **notes)


def _exempt(old: list[str], new: list[str], labels: LabelSpace, changes: Changes) -> list[str]:
    valid = {code for code in old if labels.is_valid(code, changes.day)}
    if len(lost := valid.difference(new)) > max(_MOST_NO_LONGER_EXEMPT * len(valid), _FEW):
        raise UserError(
            f"The POA-exempt list is partial or older: it lacks {len(lost):,} of the bundle's"
            f" {len(valid):,} exempt codes, such as {min(lost)}. Give the year's whole list."
        )
    return list(dict.fromkeys([*(code for code in old if code not in lost), *new]))
