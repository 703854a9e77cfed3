"""Which kind of fracture: displaced or not, and through sound or diseased bone."""

import re

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.code_systems.icd10cm.rules.siblings import merge, sibling_titled
from notecoder.code_systems.icd10cm.rules.tables import by_codes
from notecoder.code_systems.icd10cm.rules.whole_visit import every_sentence
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

FRACTURES = CodeSet("S02 S12 S22 S32 S42 S52 S62 S72 S82 S92")
_DISPLACEMENT = re.compile(r"\b(?:non)?displaced\b")
_IN_PLACE = r"(?:non ?|un|not )displaced|(?:no|without) (?:\w+ )?displacement|hairline"
_LEAST_CHANCE = 0.02

_OF_UNKNOWN_DISEASE = CodeSet("M48.5 M84.4")
_ANY_FRACTURES = CodeSet("S12 S22 S32 S42 S52 S72 S82 M48.5 M80 M84.4-M84.6")
_OSTEOPOROSIS = CodeSet("M80 M81")
_OSTEOPOROTIC, _WITHOUT_FRACTURE = CodeSet("M80"), CodeSet("M81")
_BONE_TUMOURS = CodeSet("C40 C41 C79.5 C90 D16 M84.5")
# The last characters of the site's code in osteoporosis, and in neoplastic disease.
_SITES = by_codes(
    {
        "S42.0 S42.1 S42.9 M84.41": ("19", "19"),
        "S42.2-S42.4 M84.42": ("29", "29"),
        "S52 M84.43": ("39", "39"),
        "S72.0-S72.2 M84.459": ("59", "59"),
        "S72 M84.451-M84.453": ("59", "53"),
        "S82.5 S82.6 S82.84 S82.85": ("79", "73"),
        "S82 M84.46": ("69", "69"),
        "S12 S22.0 S32.0-S32.2 M48.5 M84.48": ("8X", "8X"),
        "S32.3-S32.8 M84.454": ("B9", "50"),
        "S22.2-S22.4": ("AX", "8X"),
    }
)
_FRAGILE = r"osteoporo\w+|fragility"
_GREAT_FORCE = (
    r"motor vehicle|motorcycle|car (?:crash|accident)|collision|high energy|ladder|roof|gunshot"
    r"|(?:hit|struck) by|assault\w*|skiing|horse|traumatic fracture"
)


@rule(Step.SHARPEN)
def displaced_unless_stated(sheet: Worksheet) -> None:
    for fracture in sheet.matched(FRACTURES):
        title = sheet.labels.title(fracture.code).lower()
        if fracture.score < _LEAST_CHANCE or not (own := _DISPLACEMENT.search(title)):
            continue
        is_in_place = sheet.find(_IN_PLACE, fracture, reach=8, any_status=True)
        word = "nondisplaced" if is_in_place else "displaced"
        if word != own[0] and (
            code := sibling_titled(sheet, fracture.code, _DISPLACEMENT.sub(word, title))
        ):
            merge(sheet, [fracture], code, "A fracture is displaced unless the note says not.")


@rule(Step.LINK)
def fracture_of_diseased_bone(sheet: Worksheet) -> None:
    fractures = sheet.accepted(FRACTURES) + sheet.accepted(_OF_UNKNOWN_DISEASE)
    matched = sheet.matched(_ANY_FRACTURES)
    for fracture in (s for s in fractures if s.current and s.code[7:] == "A"):
        site = next((ends for codes, ends in _SITES if fracture.code in codes), None)
        if site and _is_through_tumour(sheet, fracture):
            code, why = f"M84.5{site[1]}A", "A fracture through a tumour has its own code."
        elif site and _is_osteoporotic(sheet, fracture):
            code = f"M80.{8 if sheet.accepted({'M81.8'}) else 0}{site[0]}A"
            why = "With osteoporosis, a fracture from slight force is pathological."
        else:
            continue
        # The ranker splits the chance between a sound bone's code and a diseased one's.
        forms = [
            s
            for s in matched
            if s.mentions[0].overlaps(fracture.mentions[0]) and not sheet.recommends(s)
        ]
        merge(sheet, dict.fromkeys([fracture, *forms]), code, why)
    if sheet.accepted(_OSTEOPOROTIC):
        for osteoporosis in sheet.accepted(_WITHOUT_FRACTURE):
            sheet.put_aside(osteoporosis, "combined")


def _is_through_tumour(sheet: Worksheet, fracture: Suggestion) -> bool:
    if sheet.find_cause(r"metasta\w+|myeloma|tumou?r|cancer|\w+(?:carcin|sarc)oma", fracture):
        return True
    return bool(sheet.accepted(_BONE_TUMOURS) and sheet.find(r"pathologic\w*", fracture, reach=5))


def _is_osteoporotic(sheet: Worksheet, fracture: Suggestion) -> bool:
    is_known = sheet.find(_FRAGILE, fracture, *sheet.named(_OSTEOPOROSIS))
    return bool(is_known) and not sheet.find(_GREAT_FORCE, *every_sentence(sheet))
