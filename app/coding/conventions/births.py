"""What a mother's record says of her delivery, and a baby's of its birth."""

from collections.abc import Container, Iterable, Sequence

from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.assertion import (
    HISTORICAL,
    HYPOTHETICAL,
    NEGATED,
    NOT_THE_CASE,
    OTHER_SENSE,
    PLANNED,
    SOMEONE_ELSE,
)

CESAREAN = r"ca?esarean|c section"
DELIVERED = (
    rf"{CESAREAN}|delivered|delivery of|gave birth|apgars?"
    r"|(?:vaginal|forceps|vacuum|assisted|spontaneous|normal) (?:delivery|birth)"
    r"|live ?born|live birth|stillborn|vbac"
)
AFTER_DELIVERY = r"after (?:\w+ ){0,3}(?:delivery|cesarean|section)"
PREGNANT_NOW = (
    r"\d+ weeks? (?:pregnant|gravid)|is pregnant|pregnant (?:at|woman|patient|female)"
    r"|(?:pregnancy|gravida \d para \d|g\d ?p\d+) at \d+"
)
INCIDENTAL = r"incidental(?:ly)? (?:\w+ ){0,2}pregnan\w+|pregnan\w+ (?:\w+ ){0,3}incidental"
BORN = r"born|delivered|liveborn|delivery|newborn (?:\w+ )?(?:via|by)"
BORN_OUTSIDE = r"(?:born|delivered) (?:\w+ ){0,3}(?:at home|en route|in the (?:car|ambulance))"
AFTER_BIRTH_STAY = (
    r"transferred (?:from|in|here)|readmi\w+|(?:outside|another) hospital|brought in"
    r"|(?:admitted|presents) from home"
)
BIRTH_STAY_YEARS, TERM_WEEKS = 4 / 365, 37

_LATER_STAY = (
    rf"(?:days?|weeks?) (?:postpartum|{AFTER_DELIVERY})|postpartum (?:visit|check)|readmi\w+"
)
_STILLBORN, _LIVEBORN = r"stillb\w+|fetal (?:demise|death)", r"live ?born|live birth|living|viable"
_WEEKS = r"(?P<weeks>[234]\d)(?:w\w*|(?: \d 7)? weeks?)"
_WEIGHT = r"(?P<grams>\d ?\d{3}|\d{3}) ?(?:g|gm|grams?)|(?P<kilograms>\d\.\d+) ?(?:kg|kilograms?)"
# What is said of the baby is someone else's, and still this delivery's.
_NOT_THIS_BIRTH = NOT_THE_CASE & ~(SOMEONE_ELSE | OTHER_SENSE) | HISTORICAL
_NEWBORN_YEARS = 28 / 365

Places = Sequence[Mention | Suggestion]
_LEAST_CHANCE_IN_A_BABY = 0.05


def is_babys_record(sheet: Worksheet, babys: Container[str], mothers: Container[str]) -> bool:
    """An age read from the note may be the baby's in the mother's record, so the codes vote."""
    age = sheet.encounter.age
    if age is not None and age > _NEWBORN_YEARS:
        return False
    for_baby, for_mother = (sum(s.score for s in sheet.accepted(c)) for c in (babys, mothers))
    return for_baby > for_mother or (age is not None and not for_mother)


def of_this_pregnancy(sheet: Worksheet, pattern: str, about: Places) -> Mention | None:
    """The first place that says so."""
    found = sheet.search(pattern, *about, any_status=True)
    current = (m for _, m in found if not m.flags & _NOT_THIS_BIRTH)
    return min(current, key=lambda mention: mention.words, default=None)


def delivery_in_stay(sheet: Worksheet, about: Places, wording: str = DELIVERED) -> Mention | None:
    if sheet.is_outpatient or of_this_pregnancy(sheet, "undelivered", about):
        return None
    delivery = of_this_pregnancy(sheet, wording, about)
    # After the delivery, these words are only the plan for follow-up.
    later = [m.sentence for _, m in sheet.search(_LATER_STAY, *about)]
    return None if delivery and later and min(later) <= delivery.sentence else delivery


def outcome_among(sheet: Worksheet, outcomes: tuple[str, str, str], about: Places) -> str:
    """The first if all were born alive, the second if some were, and the third if none was."""
    if not of_this_pregnancy(sheet, _STILLBORN, about):
        return outcomes[0]
    return outcomes[1 if of_this_pregnancy(sheet, _LIVEBORN, about) else 2]


def of_this_birth(sheet: Worksheet, pattern: str, about: Places) -> Mention | None:
    """The delivery is the mother's and is over, and is still how this baby was born."""
    found = sheet.search(pattern, *about, any_status=True)
    return next((m for _, m in found if not m.flags & (NEGATED | PLANNED | HYPOTHETICAL)), None)


def weeks_at_birth(sheet: Worksheet, about: Places) -> tuple[int, Mention] | None:
    return next(((int(f["weeks"]), m) for f, m in sheet.search(_WEEKS, *about)), None)


def grams_at_birth(sheet: Worksheet, about: Places) -> tuple[float, Mention] | None:
    for found, said in sheet.search(_WEIGHT, *about):
        grams = int((found["grams"] or "0").replace(" ", ""))
        return float(found["kilograms"] or 0) * 1000 or grams, said
    return None


def take_perinatal_codes(
    sheet: Worksheet,
    mothers_codes: Container[str],
    babys_codes: Container[str],
    perinatal: Iterable[tuple[Container[str], str, Container[str]]],
) -> None:
    """`perinatal` has an adult's codes, the newborn's, and those that make the latter needless."""
    for mothers in sheet.accepted(mothers_codes):
        sheet.put_aside(mothers, "other_record")
    babys = sheet.accepted(babys_codes)[:1]
    for adults, code, covering in perinatal:
        for condition in sheet.named(adults)[:1]:
            # Beside a baby's code the ranker marks an adult's down.
            is_likely = condition.score >= (_LEAST_CHANCE_IN_A_BABY if babys else sheet.threshold)
            if is_likely and not sheet.accepted(covering):
                why = "A newborn takes a perinatal code."
                sheet.derive(code, babys or [condition], condition.mentions, why)
            sheet.put_aside(condition, "age")
