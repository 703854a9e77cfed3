"""What the caller says of the encounter, and what the note says of the patient."""

import datetime
import re
from dataclasses import dataclass, field, replace
from typing import Literal

Setting = Literal["inpatient", "outpatient"]
Sex = Literal["female", "male", "unknown"]
DEFAULT_SETTING: Setting = "inpatient"

_UNITS_A_YEAR = {"year": 1, "month": 12, "week": 52, "day": 365}
_AGE = re.compile(r"\b(?<!born to a )(\d{1,3}) (year|month|week|day)s? old\b(?! (?:mother|g\d))")
_NEWBORN = re.compile(
    r"\b(?:newborn|neonate|liveborn|(?:infant|baby|boy|girl|male|female|twin \w) (?:was )?born"
    r"|born (?:at|to|by|via|here)"
    r"|(?:term|preterm|premature) (?:\w+ )?(?:infant|baby) (?:boy|girl|delivered))\b"
)
_MOTHER = re.compile(r"\b(?:gravida|g\d+ ?p\d+|postpartum|delivery of|delivered (?:of )?a)\b")
_SEX_WORDS: dict[Sex, frozenset[str]] = {
    "female": frozenset({"she", "her", "woman", "female", "girl", "lady"}),
    "male": frozenset({"he", "his", "him", "man", "male", "boy", "gentleman"}),
}
_OPENING_WORDS = 400


@dataclass(frozen=True)
class Encounter:
    setting: Setting = "inpatient"
    age: float | None = None
    sex: Sex = "unknown"
    date: datetime.date = field(default_factory=datetime.date.today)  # Of service or discharge.

    def completed_from(self, words: list[str]) -> "Encounter":
        """With the note's word for what the caller left out: a guess, too weak to forbid a code."""
        opening = words[:_OPENING_WORDS]
        age = _stated_age(" ".join(opening)) if self.age is None else self.age
        return replace(
            self, age=age, sex=_stated_sex(opening) if self.sex == "unknown" else self.sex
        )


def _stated_age(text: str) -> float | None:
    age, newborn, mother = _AGE.search(text), _NEWBORN.search(text), _MOTHER.search(text)
    if newborn and all(not other or newborn.start() < other.start() for other in (age, mother)):
        return 0
    return int(age[1]) / _UNITS_A_YEAR[age[2]] if age else None


def _stated_sex(words: list[str]) -> Sex:
    female, male = (sum(map(_SEX_WORDS[sex].__contains__, words)) for sex in _SEX_WORDS)
    return "female" if female > 3 * male else "male" if male > 3 * female else "unknown"
