"""A code's equivalents in the other system, brought from the GEMs' year to the day asked for."""

import datetime
from collections.abc import Mapping
from functools import cache
from itertools import product

from pydantic import BaseModel, Field

from notecoder.coders import default_bundle
from notecoder.coding.coder import Coder
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.space import LabelSpace
from notecoder.runtime.bundle import Bundle

_Mapped = tuple[bool, list[list[str]]]


class Equivalents(BaseModel):
    approximate: bool
    alternatives: list[list[str]] = Field(description="Each inner list is codes to use together.")


def equivalents_of(
    knowledge: Knowledge, code: str, date: datetime.date, coders: Mapping[str, Coder]
) -> dict[str, Equivalents]:
    """By code system. It may read a bundle, so keep it off the event loop."""
    found = {}
    tables = {
        "icd10cm": knowledge.tables.icd10cm,
        "icd9cm": knowledge.tables.icd9cm,
    }
    for system, table in tables.items():
        is_known = system in coders or default_bundle(system).exists()
        if is_known and (mapped := _looked_up(table, knowledge.labels, code)):
            labels = coders[system].knowledge.labels if system in coders else _bare_labels(system)
            if (valid := _on_day(mapped, labels, date)).alternatives:
                found[system] = valid
    return found


def _looked_up(table: Mapping[str, _Mapped], labels: LabelSpace, code: str) -> _Mapped | None:
    """A code that is newer than the GEMs is mapped as the one whose work it took over."""
    if code in table:
        return table[code]
    if not labels.lifetimes.get(code, [""])[0]:
        return table.get(
            labels.twins(code)[0]
        )  # A twin is stored only if it differs from its stem.
    related = [code]
    for each in related:
        if each in table:
            return True, table[each][1]
        related += [other for other in labels.stand_ins.get(each, ()) if other not in related]
    return table.get(labels.twins(code)[0])


def _on_day(mapped: _Mapped, labels: LabelSpace, date: datetime.date) -> Equivalents:
    approximate, stored = mapped
    forms = (product(*(labels.valid_forms(code, date) for code in codes)) for codes in stored)
    valid = [list(codes) for codes in dict.fromkeys(each for some in forms for each in some)]
    return Equivalents(approximate=approximate or valid != stored, alternatives=valid)


@cache
def _bare_labels(system: str) -> LabelSpace:
    """Of a system that is not loaded: only what says which codes are valid."""
    stored = Bundle.open(default_bundle(system), "coding").table("labels")
    return LabelSpace(**stored | {name: [] for name in ("titles", "parents", "counts", "stems")})
