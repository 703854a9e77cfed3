"""The current episode of a bipolar disorder."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.coding.conventions.forms import forms_of, places, settle
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_TYPE_1, _DEPRESSION = CodeSet("F31.0-F31.7 F31.9"), CodeSet("F30 F32")
_NOW = r"current(?:ly)?|most recent|episode|now|presents|admitted"
# An episode's codes: of no stated severity, mild, moderate, severe, psychotic, and in partial and
# in full remission.
_EPISODES = {
    r"mixed": "60 61 62 63 64 77 78",
    r"hypomani[ac]": "0 0 0 0 0 71 72",
    r"mani[ac]": "10 11 12 13 2 73 74",
    r"depress(?:ed|ive|ion)": "30 31 32 4 5 75 76",
}
_DEGREES = {
    r"partial remission": 5,
    r"full remission": 6,
    r"(?<!without )psycho(?:tic|sis)": 4,
    r"severe(?:ly)?": 3,
    r"moderate(?:ly)?": 2,
    r"mild(?:ly)?": 1,
}


@rule(Step.SHARPEN)
def episode_of_bipolar_disorder(sheet: Worksheet) -> None:
    forms = forms_of(sheet, _TYPE_1)
    if not forms or forms[0].code != "F31.9":
        return
    first = places(forms)[0]
    near = [first, *sheet.neighbours(first, 0, 2)]
    about = [m for m in near if sheet.find(_NOW, m, reach=4, any_status=True)]
    for words, endings in _EPISODES.items():
        if (said := sheet.find(words, *about, reach=8)) and sheet.find(_NOW, said, reach=3):
            after = [said, *(n for n in near[1:] if sheet.find("severity", n))]
            degree = next((n for w, n in _DEGREES.items() if sheet.find(w, *after, reach=6)), 0)
            why = "Bipolar disorder is coded by its current episode."
            settle(sheet, forms, [f"F31.{endings.split()[degree]}"], why)
            for part in sheet.accepted(_DEPRESSION):
                sheet.put_aside(part, "combined")
            return
