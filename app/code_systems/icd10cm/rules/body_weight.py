"""The class of obesity, and the body mass index."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet, code_set
from notecoder.code_systems.icd10cm.rules.siblings import only
from notecoder.coding.conventions.bands import code_for
from notecoder.coding.conventions.body_mass import code_stated_index
from notecoder.coding.conventions.forms import (
    first_called,
    forms_of,
    places,
    settle,
)
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_OBESITY = CodeSet("E66.01 E66.3 E66.81 E66.9")
_CLASSES = {
    r"(?:class|grade) (?:3|iii|three)": "E66.813",
    r"(?:class|grade) (?:2|ii|two)": "E66.812",
    r"(?:class|grade) (?:1|i|one)": "E66.811",
    r"morbid(?:ly)?|severe obesity": "E66.01",
}
_WEIGHT_DIAGNOSES = CodeSet("E40-E46 E66 E88.A F50.0 O99.21 R62.7 R63.4 R63.6 R64")
_ADULT_INDEXES = CodeSet("Z68.1-Z68.4")
_INDEX_FROM = {
    0: "Z68.1",
    **{value: f"Z68.{value}" for value in range(20, 40)},
    **{40: "Z68.41", 45: "Z68.42", 50: "Z68.43", 60: "Z68.44", 70: "Z68.45"},
}
_UNDERWEIGHT = r"(?:bmi|index)(?: of| is| was)? (?:1[0-7](?:\.\d+)?|18\.[0-4]\d*|18(?!\.\d))"
_CHILD_FROM, _ADULT_FROM = 2, 20
_PERCENTILE = (
    r"(?:bmi|body mass index) (?:[\w.]+ ){0,6}?(?P<under>(?:below|under|less than) (?:the )?)?"
    r"(?:(?P<share>1\d\d) (?:percent )?of (?:the )?95th|(?P<rank>\d\d?)(?:st|nd|rd|th)?) "
    r"(?:percentile|ile)"
)
_PERCENTILE_FROM = {0: "Z68.51", 5: "Z68.52", 85: "Z68.53", 95: "Z68.54"}
_SHARE_FROM = {0: "Z68.54", 120: "Z68.55", 140: "Z68.56"}  # In percent of the 95th percentile.


@rule(Step.SHARPEN)
def class_of_obesity(sheet: Worksheet) -> None:
    """The class must be written, and is never worked out from the index."""
    if not (forms := forms_of(sheet, _OBESITY)):
        return
    why = "Obesity is coded by the class that the clinician gives it."
    code = first_called(sheet, _CLASSES, places(forms + sheet.named(_OBESITY)), code_set("E66 Z68"))
    if code or forms[0].code.startswith("E66.81"):
        settle(sheet, forms, [code or "E66.9"], why)


@rule(Step.LINK)
def body_mass_index(sheet: Worksheet) -> None:
    is_child = sheet.encounter.age is not None and sheet.encounter.age < _ADULT_FROM
    if is_child or not sheet.accepted(_WEIGHT_DIAGNOSES):
        for index in sheet.accepted(_ADULT_INDEXES):
            sheet.overrule(index, "It is coded for an adult, beside a diagnosis about weight.")
    else:
        for index in sheet.accepted(_ADULT_INDEXES):
            if not sheet.find(r"\d\d(?:\.\d+)?", index, reach=4):
                sheet.overrule(index, "The note does not give the number.")
        code_stated_index(sheet, _WEIGHT_DIAGNOSES, sheet.listed(_ADULT_INDEXES), _INDEX_FROM)
        # Once Z68.1 is split, what stays in it goes on to its other part, Z68.19.
        if sheet.labels.is_valid("Z68.18", sheet.encounter.date):
            for index in sheet.accepted({"Z68.1"}):
                if sheet.find(_UNDERWEIGHT, index, reach=4):
                    sheet.complete(index, ["Z68.18"])


@rule(Step.LINK)
def percentile_of_child(sheet: Worksheet) -> None:
    diagnoses, age = sheet.accepted(_WEIGHT_DIAGNOSES), sheet.encounter.age
    if not diagnoses or (age is not None and not _CHILD_FROM <= age < _ADULT_FROM):
        return
    for found, said in sheet.search(_PERCENTILE, *diagnoses, *sheet.matched(code_set("Z68"))):
        value = int(found["share"] or found["rank"]) - bool(found["under"])
        code = code_for(value, _SHARE_FROM if found["share"] else _PERCENTILE_FROM)
        why = "A child's body mass index is coded by its percentile."
        sheet.derive(code, diagnoses[:1], [said], why)
        only(sheet, code, sheet.accepted(code_set("Z68")), why)
        return
