"""The newborn's record, which shares no code with the mother's."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.code_systems.icd10cm.rules.gestation import weeks_spelled
from notecoder.code_systems.icd10cm.rules.siblings import merge, only
from notecoder.code_systems.icd10cm.rules.tables import by_codes
from notecoder.code_systems.icd10cm.rules.whole_visit import every_sentence
from notecoder.coding.conventions.births import (
    AFTER_BIRTH_STAY,
    BIRTH_STAY_YEARS,
    BORN,
    BORN_OUTSIDE,
    CESAREAN,
    TERM_WEEKS,
    grams_at_birth,
    is_babys_record,
    of_this_birth,
    take_perinatal_codes,
    weeks_at_birth,
)
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

BABYS, MOTHERS = CodeSet("P00-P96 Z05 Z38"), CodeSet("O00-O9A Z34 Z37 Z39 Z3A")
# A baby's note gives the weeks and the way of delivery too.
_ONLY_MOTHERS = CodeSet("O00-O77 O85-O9A Z34 Z37 Z39")
_BIRTHS, _ABOUT_BIRTH = CodeSet("Z38"), CodeSet("O80 O82 Z37 Z38")
# An adult's code, and the newborn's code that replaces it.
_IN_NEWBORN = by_codes(
    {
        "R17 E80.6": "P59.9", "A40 A41": "P36.9", "E16.2": "P70.4", "E83.51": "P71.1",
        "E86.0": "P74.1", "E87.0": "P74.21", "E87.1": "P74.22", "D64.9": "P61.4", "D69.6": "P61.0",
        "D75.1": "P61.1", "R00.0": "P29.11", "R00.1": "P29.12", "R01.1": "P29.89", "J18": "P23.9",
        "J93": "P25.1", "J96": "P28.5", "R06.81": "P28.40", "R06.82": "P22.1", "R06.03": "P22.9",
        "J80": "P22.0", "R09.02": "P84", "R56.9": "P90", "R63.3": "P92.9", "R62.51": "P92.6",
        "R11.1": "P92.09", "R50.9": "P81.9", "T68 R68.0": "P80.9", "N39.0": "P39.3",
        "K55.30": "P77.9", "K55.31": "P77.1", "K55.32": "P77.2", "K55.33": "P77.3",
        "B37.0": "P37.5", "H10": "P39.1", "K21.9": "P78.83", "I27.2": "P29.30",
        "F11.23 F11.93 F19.23 F19.93": "P96.1",
    }
)  # fmt: skip
# Codes that say the same more exactly.
_COVERED_BY = {
    "P59.9": "P55-P59", "P36.9": "P36", "P70.4": "P70", "P22.9": "P22 P24", "P61.4": "P61.2-P61.4",
    "P28.40": "P28.3 P28.4", "P92.9": "P92", "P23.9": "P23 P24",
}  # fmt: skip
# Born vaginally, by cesarean, and outside the hospital.
_BY_NUMBER = {r"triplets?": ("Z38.61", "Z38.62", "Z38.7"), r"twins?": ("Z38.30", "Z38.31", "Z38.4")}
_SINGLE = ("Z38.00", "Z38.01", "Z38.1")
_BORN = rf"{BORN}|inborn|(?:vaginal|ca?esarean|single|live) birth"
_ELSEWHERE = rf"{AFTER_BIRTH_STAY}|outborn|transfer from"
_OF_A_BABY = r"newborn|neonat\w+|infant|baby|(?:live)?born|boy|girl|(?:fe)?male|nicu|mother|twin \w"
_PRETERM = (
    r"pre ?term|prematur(?:e|ity)(?! rupture)|pree?mie|ex \d\d\w*|born (?:\w+ ){0,3}at \d\d\w*"
)
_BY_WEIGHT, _BY_WEEKS = CodeSet("P07.0 P07.1"), CodeSet("P07.2 P07.3")
_SMALL, _ABOUT_SIZE = CodeSet("P05.0 P05.1"), CodeSet("P05 P07 P08 Z38 Z3A")
_BY_DETAIL = [
    ("P91.60", r"mild", "P91.61"),
    ("P91.60", r"moderate", "P91.62"),
    ("P91.60", r"severe", "P91.63"),
    ("P59.9", r"prematurity|preterm", "P59.0"),
    ("P59.9", r"breast ?milk", "P59.3"),
    ("P59.9", r"abo", "P55.1"),
    ("P36.9", r"group b|gbs", "P36.0"),
    ("P36.9", r"coli", "P36.4"),
    ("P70.4", r"gestational diabet\w+", "P70.0"),
    ("P70.4", r"diabetic mother|maternal diabetes", "P70.1"),
]
_OBSERVED_FOR = {
    r"sepsis|infection": ("Z05.1", CodeSet("P36 P39.9")),
    r"hypoglycemia": ("Z05.42", CodeSet("P70.4")),
    r"heart (?:disease|defect)|coarctation": ("Z05.0", CodeSet("Q24.9 Q25.1")),
    r"hip dysplasia|ddh": ("Z05.72", CodeSet("Q65")),
    r"hydronephrosis": ("Z05.6", CodeSet("Q62.0")),
}
_ALL_WELL = r"none|negative|no growth|well|normal|asymptomatic"
_SIGNS = CodeSet("P22-P29 P80 P81 P90-P92")
_SIZES = {
    r"lga|large for (?:gestational age|dates)": ("P08.1", CodeSet("P08.0 P08.1")),
    r"sga|small for (?:gestational age|dates)": ("P05.10", _SMALL),
}
_GRAMS_BELOW = (500, 750, 1000, 1250, 1500, 1750, 2000, 2500)
_PERINATAL = [(adults, c, CodeSet(_COVERED_BY.get(c, c))) for adults, c in _IN_NEWBORN]


def is_newborn(sheet: Worksheet) -> bool:
    if not is_babys_record(sheet, BABYS, _ONLY_MOTHERS):
        about = sheet.mentions_of(_ABOUT_BIRTH) if sheet.encounter.age is None else []
        return bool(sheet.find(r"inborn(?! errors?)|outborn", *about))
    # "Liveborn" reads as an age of 0, though a mother's record gives it as the outcome.
    mothers = sheet.named(_ONLY_MOTHERS)
    about = every_sentence(sheet) if mothers else []
    if not sheet.find("liveborn", *about):
        return True
    baby = sheet.find(_OF_A_BABY, *about, any_status=True)
    return bool(baby and baby.words[0] <= min(s.mentions[0].words[0] for s in mothers))


@rule(Step.LINK)
def type_of_birth(sheet: Worksheet) -> None:
    if not is_newborn(sheet):
        return
    about = every_sentence(sheet)
    later = sheet.is_outpatient or sheet.find(_ELSEWHERE, *about)
    code = ""
    is_birth_stay = (sheet.encounter.age or 0) < BIRTH_STAY_YEARS or sheet.accepted(_BIRTHS)
    if is_birth_stay and not later and (born := of_this_birth(sheet, _BORN, about)):
        codes = next((c for w, c in _BY_NUMBER.items() if of_this_birth(sheet, w, about)), _SINGLE)
        way = 2 if sheet.find(BORN_OUTSIDE, *about) else bool(of_this_birth(sheet, CESAREAN, about))
        code = codes[way]
        sheet.derive(code, [], [born], "The birth stay leads with the type of birth.")
    if code or later:
        why = "One birth code is given, and only in the birth stay."
        only(sheet, code, sheet.accepted(_BIRTHS), why)


@rule(Step.LINK)
def perinatal_codes(sheet: Worksheet) -> None:
    if is_newborn(sheet):
        take_perinatal_codes(sheet, MOTHERS, BABYS, _PERINATAL)


@rule(Step.LINK)
def prematurity(sheet: Worksheet) -> None:
    """One code for the weeks of gestation, and one for the weight at birth."""
    if not is_newborn(sheet):
        return
    everywhere = every_sentence(sheet)
    early = [said for _, said in sheet.search(_PRETERM, *everywhere)]
    about = early + sheet.mentions_of(_ABOUT_SIZE) + everywhere
    is_early = early or sheet.accepted(_BY_WEEKS)
    why = "A small or preterm baby takes codes for the stated weeks and weight."
    if (
        is_early
        and (weeks := weeks_spelled(sheet, about) or weeks_at_birth(sheet, about))
        and weeks[0] < TERM_WEEKS
    ):
        code = f"P07.2{max(weeks[0] - 21, 1)}" if weeks[0] < 28 else f"P07.3{weeks[0] - 27}"
        sheet.derive(code, [], [weeks[1]], why)
        only(sheet, code, sheet.accepted(_BY_WEEKS), why)
    if not (weight := grams_at_birth(sheet, about)):
        return
    band = 1 + sum(weight[0] >= grams for grams in _GRAMS_BELOW)
    if small := sheet.accepted(_SMALL):
        code = f"{small[0].code[:5]}{band}"
        merge(sheet, small, code, why)
    elif band <= len(_GRAMS_BELOW) and (sheet.accepted(_BY_WEEKS) or sheet.accepted(_BY_WEIGHT)):
        code = f"P07.{int(band > 3)}{band}"
        sheet.derive(code, [], [weight[1]], why)
    else:
        code = ""
    only(sheet, code, sheet.accepted(_BY_WEIGHT), why)


@rule(Step.ACCOMPANY)
def kind_of_perinatal_condition(sheet: Worksheet) -> None:
    for vague, words, code in _BY_DETAIL:
        for condition in sheet.accepted({vague}):
            if sheet.find(words, condition, reach=6, any_status=code.startswith("P70")):
                merge(sheet, [condition], code, "The note gives its cause or its grade.")


@rule(Step.ACCOMPANY)
def newborn_only_observed(sheet: Worksheet) -> None:
    """For a condition that was suspected without signs, and then ruled out (I.C.16.b)."""
    if not is_newborn(sheet):
        return
    about = every_sentence(sheet)
    for words, (code, diseases) in _OBSERVED_FOR.items():
        excluded = (
            rf"(?:{words}) (?:\w+ ){{0,2}}(?<!not )(?:ruled out|excluded)|ruled out for (?:{words})"
        )
        said = sheet.find(excluded, *about, any_status=True)
        if (
            not said
            and not sheet.accepted(diseases)
            and sheet.find(_ALL_WELL, *about, any_status=True)
        ):
            watched = rf"(?:observed|observation|watched|monitored) (?:\w+ ){{0,3}}for (?:{words})"
            said = sheet.find(watched, *about, any_status=True)
        if said:
            why = "It was suspected in a newborn, and ruled out."
            only(sheet, "", sheet.accepted(diseases), why)
            if not sheet.accepted(_SIGNS):
                sheet.derive(code, [], [said], why)


@rule(Step.SHARPEN)
def size_for_dates(sheet: Worksheet) -> None:
    for words, (code, family) in _SIZES.items() if is_newborn(sheet) else []:
        if not sheet.accepted(family) and (said := sheet.find(words, *every_sentence(sheet))):
            sheet.derive(code, [], [said], "The note gives the baby's size for its dates.")
