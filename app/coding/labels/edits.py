"""The Medicare Code Editor's age and sex edits."""

from collections.abc import Mapping

import numpy as np

from notecoder.arrays import Bools
from notecoder.coding.labels.space import LabelSpace

# The editor's own limits, in years, with the upper one exclusive.
_AGES = {
    "newborn_only": (0, 1),
    "pediatric_only": (0, 18),
    "maternity_only": (12, 56),
    "childbearing_only": (9, 65),  # The same edit, as it has stood since 2019.
    "adult_only": (15, 125),
}
_BARRED_TO = {"female": "male_only", "male": "female_only"}


def _heirs(edit: str, codes: list[str], labels: LabelSpace) -> list[str]:
    """A list is one year's. A code of another year is on it if its stand-ins are."""
    if edit != "poa_exempt" and edit not in _BARRED_TO.values():
        return []
    listed, lifetimes = set(codes), labels.lifetimes
    heirs = [c for c, forms in labels.stand_ins.items() if forms and listed.issuperset(forms)]
    if edit != "poa_exempt":
        return heirs  # Medicare no longer keeps the lists by sex.
    # What was a code when the list was made, and is not on it, was left off on purpose.
    made = max((lifetimes[code][0] for code in listed if code in lifetimes), default="")
    return [
        code
        for code in heirs
        for first, last in [lifetimes.get(code, ("", ""))]
        if first > made or "" < last < made
    ]


class Edits:
    def __init__(self, lists: Mapping[str, list[str]], labels: LabelSpace) -> None:
        self._none = np.zeros(len(labels), dtype=bool)
        self._lists = {name: self._none.copy() for name in lists}
        for name, codes in lists.items():
            whole = [*codes, *_heirs(name, codes, labels)]
            self._lists[name][[labels.index[c] for c in whole if c in labels.index]] = True

    def listed(self, edit: str) -> Bools:
        """(labels,)"""
        return self._lists.get(edit, self._none)

    def wrong_sex(self, sex: str) -> Bools:
        return self.listed(_BARRED_TO.get(sex, ""))

    def wrong_age(self, age: float | None) -> Bools:
        wrong = self._none
        for edit, (least, limit) in _AGES.items():
            if age is not None and not least <= age < limit:
                wrong = wrong | self.listed(edit)
        return wrong
