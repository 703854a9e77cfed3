"""Which of a cancer's sites is the primary, and which are metastases."""

import re

from notecoder.code_systems.icd9cm.code_sets import MALIGNANCIES, CodeSet, code_set
from notecoder.coding.conventions.cancer_wording import (
    CAME_FOR,
    UNKNOWN_PRIMARY,
    is_origin,
    sites_of_spread,
    spread_pattern,
)
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

# A site's secondary code, and its primary codes.
_SITES = {
    r"liver|hepatic": ("197.7", "155"),
    r"lungs?|pulmonary": ("197.0", "162"),
    r"bones?|bony|osseous|skeletal|spine|spinal|vertebrae?|vertebral|ribs?|femur": ("198.5", "170"),
    r"brain|cerebral|cerebellum": ("198.3", "191"),
    r"pleura|pleural": ("197.2", "163"),
    r"peritoneum|peritoneal|omentum|omental": ("197.6", "158"),
    r"adrenals?": ("198.7", "194.0"),
    r"skin": ("198.2", "173"),
    r"kidneys?": ("198.0", "189.0"),
    r"ovary|ovaries": ("198.6", "183.0"),
    r"breast": ("198.81", "174"),
    r"colon|rectum": ("197.5", "153 154"),
    r"axillary (?:lymph )?nodes?": ("196.3", ""),
    r"(?:cervical|neck) (?:lymph )?nodes?": ("196.0", ""),
    r"(?:mediastinal|hilar) (?:lymph )?nodes?": ("196.1", ""),
    r"(?:abdominal|mesenteric|retroperitoneal) (?:lymph )?nodes?": ("196.2", ""),
    r"inguinal (?:lymph )?nodes?": ("196.5", ""),
    r"(?:pelvic|iliac) (?:lymph )?nodes?": ("196.6", ""),
}
_SPREAD = spread_pattern(_SITES)
_THERAPIES = {
    "chemotherapy": "V58.11",
    "radiation|radiotherapy": "V58.0",
    "immunotherapy": "V58.12",
}
_PRIMARIES, _SECONDARIES = CodeSet("140-195 V10"), CodeSet("196-198")
_CANCERS = CodeSet("140-209.3 V10")


@rule(Step.SHARPEN)
def metastatic_sites(sheet: Worksheet) -> None:
    cancers = sheet.accepted(_CANCERS)
    about = cancers + sheet.named(_SECONDARIES)
    if not cancers or not sheet.find(r"metasta\w+|spread", *about):
        return
    spread = sites_of_spread(sheet, _SPREAD, about)
    for words, (secondary, primaries) in _SITES.items():
        if said := [m for sites, m in spread.items() if re.search(rf"\b(?:{words})\b", sites)]:
            why = "Each site of spread takes a secondary code, not that organ's primary code."
            sheet.derive(secondary, cancers[:1], said[:1], why)
            for primary in sheet.accepted(code_set(primaries)):
                if not is_origin(sheet, words, primary):
                    sheet.overrule(primary, why)
        elif origin := [s for s in sheet.named(code_set(primaries)) if is_origin(sheet, words, s)]:
            if not sheet.accepted(_PRIMARIES) and not origin[0].mentions[0].is_past:
                sheet.derive(origin[0].code, cancers[:1], origin[0].mentions, None)
            for mistaken in sheet.accepted({secondary}):
                sheet.overrule(mistaken, "This site is where the cancer began.")


@rule(Step.LINK)
def unknown_primary(sheet: Worksheet) -> None:
    secondaries = sheet.accepted(_SECONDARIES)
    if secondaries and (said := sheet.find(UNKNOWN_PRIMARY, *secondaries)):
        sheet.derive("199.1", secondaries[:1], [said], "A primary of unknown site is coded too.")


@rule(Step.LINK)
def stay_for_cancer_therapy(sheet: Worksheet) -> None:
    cancers = sheet.accepted(MALIGNANCIES)
    for therapy, code in _THERAPIES.items() if cancers else []:
        if said := sheet.find(f"{CAME_FOR}(?:{therapy})", *cancers, *sheet.matched({code})):
            why = "A stay for cancer therapy leads with its own code."
            sheet.derive(code, cancers[:1], [said], why)
