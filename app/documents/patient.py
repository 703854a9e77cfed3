"""Age, sex and setting, from the way that HL7's standards write them."""

from notecoder.documents.dates import coded_day
from notecoder.documents.document import Setting, Sex

_SEXES: dict[str, Sex] = {"f": "female", "female": "female", "m": "male", "male": "male"}
# HL7 v2's patient classes, then v3's encounter codes. An emergency visit and a stay for observation
# are coded as an outpatient's. Pre-admission and obstetrics may be either.
_SETTINGS: dict[str, Setting] = {
    **dict.fromkeys("i ip inpatient imp acute nonac".split(), "inpatient"),
    **dict.fromkeys("o op outpatient e er ed emergency r".split(), "outpatient"),
    **dict.fromkeys("amb ambulatory emer obsenc ss hh vr fld".split(), "outpatient"),
}
_LONGEST_VALUE = 100  # One may be read again for each note of a Bundle.
_OLDEST = 124
_INFANCY = 2


def sex_of(code: str) -> Sex:
    return _SEXES.get(code[:_LONGEST_VALUE].strip().lower(), "unknown")


def setting_of(*classes: str) -> Setting | None:
    """By the first of an encounter's codes that tells."""
    told = (_SETTINGS.get(code[:_LONGEST_VALUE].strip().lower()) for code in classes)
    return next(filter(None, told), None)


def age_at(birth: str, *times: str) -> float | None:
    """At the first of `times` that is a date: whole years, or a fraction for an infant.

    Today is never taken, since old notes are coded too, and an age can forbid a code.
    """
    born, then = coded_day(birth), next(filter(None, map(coded_day, times)), None)
    if not born or not then:
        return None
    (first, first_is_exact), (last, last_is_exact) = born, then
    years = last.year - first.year - ((last.month, last.day) < (first.month, first.day))
    if years >= _INFANCY:
        return years if years <= _OLDEST else None
    if years < 0 or not (first_is_exact and last_is_exact):
        return None
    return round((last - first).days / 365, 4)
