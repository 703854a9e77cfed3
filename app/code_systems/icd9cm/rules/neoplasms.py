"""Which of a cancer's sites is the primary, and which are metastases."""

import re

from notecoder.code_systems.icd9cm.code_sets import MALIGNANCIES, CodeSet, code_set
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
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
_ANY_SITE = "|".join(_SITES)
_SITE_LIST = (
    rf"(?:(?:{_ANY_SITE}|and|to|the|both|left|right|multiple|thoracic|lumbar) )*(?:{_ANY_SITE})"
)
_SPREAD = (
    rf"(?:metasta\w+|spread)(?: \w+){{0,4}}? (?:to|in|involving) (?P<after>{_SITE_LIST})"
    rf"|(?P<before>{_SITE_LIST}) metastas[ie]s"
)
_CANCER = r"(?:cancer|\w*carcinoma)"
_UNKNOWN_PRIMARY = (
    r"(?:unknown|occult) (?:primary|origin)|primary (?:\w+ ){0,2}(?:unknown|undetermined)"
)
_CAME_FOR = r"(?:admitted|admission|here|presents|encounter|visit)(?: \w+)? for (?:\w+ ){0,5}"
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
    spread = {found["after"] or found["before"]: m for found, m in sheet.search(_SPREAD, *about)}
    for words, (secondary, primaries) in _SITES.items():
        if said := [m for sites, m in spread.items() if re.search(rf"\b(?:{words})\b", sites)]:
            why = "Each site of spread takes a secondary code, not that organ's primary code."
            sheet.derive(secondary, cancers[:1], said[:1], why)
            for primary in sheet.accepted(code_set(primaries)):
                if not _is_origin(sheet, words, primary):
                    sheet.overrule(primary, why)
        elif origin := [s for s in sheet.named(code_set(primaries)) if _is_origin(sheet, words, s)]:
            if not sheet.accepted(_PRIMARIES) and not origin[0].mentions[0].is_past:
                sheet.derive(origin[0].code, cancers[:1], origin[0].mentions, None)
            for mistaken in sheet.accepted({secondary}):
                sheet.overrule(mistaken, "This site is where the cancer began.")


def _is_origin(sheet: Worksheet, site: str, primary: Suggestion) -> bool:
    named = rf"(?:{site}) (?:\w+ )?{_CANCER}|{_CANCER} of (?:\w+ ){{0,2}}(?:{site})"
    return sheet.find(named, primary) is not None


@rule(Step.LINK)
def unknown_primary(sheet: Worksheet) -> None:
    secondaries = sheet.accepted(_SECONDARIES)
    if secondaries and (said := sheet.find(_UNKNOWN_PRIMARY, *secondaries)):
        sheet.derive("199.1", secondaries[:1], [said], "A primary of unknown site is coded too.")


@rule(Step.LINK)
def stay_for_cancer_therapy(sheet: Worksheet) -> None:
    cancers = sheet.accepted(MALIGNANCIES)
    for therapy, code in _THERAPIES.items() if cancers else []:
        if said := sheet.find(f"{_CAME_FOR}(?:{therapy})", *cancers, *sheet.matched({code})):
            why = "A stay for cancer therapy leads with its own code."
            sheet.derive(code, cancers[:1], [said], why)
