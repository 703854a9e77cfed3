"""The vein that a deep thrombosis is in."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.coding.conventions.forms import forms_of, places, settle
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

# The acute codes and the chronic ones.
_OF_A_LEG = {"I82.4": CodeSet("I82.4"), "I82.5": CodeSet("I82.5")}
_VEINS = {
    r"(?:ilio)?femoral|femoropopliteal": "1",
    r"iliac|iliofemoral": "2",
    r"(?:femoro)?popliteal": "3",
    r"tibial": "4",
    r"peroneal": "5",
    r"soleal|gastrocnemius": "6",
}
_NOT_A_VEIN = r"(?! (?:arter\w+|pulses?|fractures?|neck|nerve|bypass|fossa|cyst|line|plateau)\b)"
_CLOT = r"clot|thromb\w+|occlusive|noncompressible|vein|site|location"


@rule(Step.SHARPEN)
def vein_of_thrombosis(sheet: Worksheet) -> None:
    for heading, codes in _OF_A_LEG.items():
        forms = forms_of(sheet, codes)
        if not forms or forms[0].code[5] not in "0YZ":
            continue
        mentions = places(forms)
        after = (n for m in mentions[:2] for n in sheet.neighbours(m, 0, 2))
        about = mentions + [n for n in after if sheet.find(_CLOT, n)]
        veins = [
            n for words, n in _VEINS.items() if sheet.find(f"(?:{words}){_NOT_A_VEIN}", *about)
        ]
        settle(sheet, forms, [f"{heading}{n}9" for n in veins], "Each named vein takes its code.")
