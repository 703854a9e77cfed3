"""How far a pregnancy has come: its weeks, its trimester, and whether she has delivered."""

from enum import IntEnum

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.code_systems.icd10cm.rules.whole_visit import every_sentence
from notecoder.coding.conventions.births import (
    AFTER_DELIVERY,
    DELIVERED,
    delivery_in_stay,
    of_this_pregnancy,
)
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.assertion import FAMILY, HYPOTHETICAL, PLANNED

ABOUT_PREGNANCY = CodeSet("O00-O9A Z32-Z39 Z3A")
SINCE_BIRTH = rf"post ?partum|puerper\w+|{AFTER_DELIVERY}"
# An earlier cesarean bears on this pregnancy, so the reader may find it current.
_DELIVERED = (
    rf"(?:{DELIVERED})(?<!prior cesarean)(?<!previous cesarean)(?<!prior c section)"
    r"(?<!previous c section)|(?:live|viable) (?:singleton|girl|boy|(?:\w+ )?infant)|stillbirth"
)
_STILL_PREGNANT = r"still pregnant|remains pregnant|not delivered|without delivery"
# Higher numbers are read as abbreviations, so "twenty-eight" arrives as "20 eight".
_SPELLED = "one two three four five six seven eight nine ten eleven twelve".split()
_WEEKS = (
    rf"(?P<weeks>[234]0 (?:{'|'.join(_SPELLED[:9])})|[1-4]?\d|{'|'.join(_SPELLED[4:])})"
    r"(?:w(?: ?[0-6]d?)?|wga|(?:(?: and)? [0-6](?: 7)?|\.\d| plus)? (?:weeks?|w|wga)"
    r"(?: (?:and )?[0-6] (?:days?|d))?|(?:(?<=at \d\d)|(?<=ga \d\d)) [0-6](?! \d))"
    r"(?P<after> (?:of )?(?:gestation\w*|preg\w*|ega|ga|gravid|intrauterine|by (?:lmp|dates)))?"
)
_LEADS_TO_WEEKS = (
    r"at|ega|ga|age|gestation|pregnan\w+|g\d\w*|p\d+|para \d+|gravida \d|primigravida|now"
)
_OF_ANOTHER_TIME = (
    r"(?:in|for|x|every|q|within|past|last|until|since|after|before|by|over|than|next) \d\w*"
    r"|(?:diagnosed|placed|started|loss|miscarriage|induction|repeat|rescan|return) at \d\w*"
    r"|weeks? (?:ago|post ?partum|after|old|history|later|prior|size)"
    r"|weeks? of(?! (?:gestation|pregnancy))"
)
_LEAST_BARE_WEEKS, _MOST_WEEKS = 8, 45


class Stage(IntEnum):
    PREGNANCY = 0
    CHILDBIRTH = 1  # In this stay.
    PUERPERIUM = 2


def weeks_pregnant(sheet: Worksheet) -> tuple[int, Mention] | None:
    """Completed weeks. The first that the note gives are those on admission."""
    bare = None
    for found, said in sheet.search(_WEEKS, *every_sentence(sheet), any_status=True):
        weeks = _number(found["weeks"])
        if said.flags & (FAMILY | HYPOTHETICAL) or not 0 < weeks <= _MOST_WEEKS:
            continue
        is_marked = found["after"] or found[0].endswith(("d", "wga"))
        others = sheet.search(_OF_ANOTHER_TIME, said, reach=2, any_status=True)
        if not is_marked and any(said.overlaps(other) for _, other in others):
            continue
        leads = sheet.search(_LEADS_TO_WEEKS, said, reach=2, any_status=True)
        is_marked = is_marked or any(lead.words[-1] < said.words[0] for _, lead in leads)
        if is_marked and not said.is_past and not said.flags & PLANNED:
            return weeks, said
        if not bare and (is_marked or weeks >= _LEAST_BARE_WEEKS):
            bare = weeks, said
    return bare


def weeks_spelled(sheet: Worksheet, about: list[Mention]) -> tuple[int, Mention] | None:
    found = sheet.search(rf"([234]0 (?:{'|'.join(_SPELLED[:9])})) week\w*", *about)
    return next(((_number(match[1]), said) for match, said in found), None)


def _number(words: str) -> int:
    return sum(int(w) if w.isdecimal() else _SPELLED.index(w) + 1 for w in words.split())


def trimester(sheet: Worksheet) -> str | None:
    if weeks := weeks_pregnant(sheet):
        return "first" if weeks[0] < 14 else "second" if weeks[0] < 28 else "third"
    about = sheet.mentions_of(ABOUT_PREGNANCY)
    for found, said in sheet.search(r"(first|second|third|1st|2nd|3rd) trimester", *about):
        if not said.is_past:
            return {"1st": "first", "2nd": "second", "3rd": "third"}.get(found[1], found[1])
    return "third" if of_this_pregnancy(sheet, r"(?<!long )(?<!short )term", about) else None


def delivery(sheet: Worksheet) -> Mention | None:
    about = [] if sheet.is_outpatient else every_sentence(sheet)
    if sheet.find(_STILL_PREGNANT, *about, any_status=True):
        return None
    return delivery_in_stay(sheet, about, _DELIVERED)


def stage(sheet: Worksheet) -> Stage:
    if delivery(sheet):
        return Stage.CHILDBIRTH
    after = sheet.find(SINCE_BIRTH, *every_sentence(sheet))
    weeks = weeks_pregnant(sheet) if after else None
    is_after = after and not (weeks and weeks[1].words < after.words)
    return Stage.PUERPERIUM if is_after else Stage.PREGNANCY
