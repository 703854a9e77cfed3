"""The old codes that a new one is taken to be like."""

import datetime
from itertools import takewhile

from notecoder.code_systems.icd10cm.notation import kind_of
from notecoder.coding.labels.space import LabelSpace


def shared_start(code: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, code, other)))


def predecessor(code: str, labels: LabelSpace) -> str | None:
    first = labels.lifetimes.get(code, [""])[0]
    if not first:
        return None
    day = datetime.date.fromisoformat(first) - datetime.timedelta(days=1)
    return next(iter(labels.valid_forms(code, day)), None)


def models_for(code: str, labels: LabelSpace, old: LabelSpace) -> list[str]:
    """Its predecessor, or else its twins, or else all under its nearest heading that has any."""
    if found := predecessor(code, labels):
        return [found]
    if twins := [twin for twin in labels.twins(code) if old.is_billable(twin)]:
        return twins
    above = labels.parents[labels.index[code]]
    while above:
        if above[0] < len(old) and (leaves := old.billable_under(above[0])):
            return [old.codes[leaf] for leaf in leaves if kind_of(old.codes[leaf]) == kind_of(code)]
        above = labels.parents[above[0]]
    return []
