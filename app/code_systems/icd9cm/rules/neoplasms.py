"""Which of a cancer's sites is the primary, and which are metastases."""

import re

from notecoder.code_systems.icd9cm.code_sets import MALIGNANCIES, CodeSet, code_set
from notecoder.code_systems.icd9cm.rules.tables import read_table
from notecoder.coding.conventions.worksheet import Suggestion, Worksheet
from notecoder.text.assertion import HISTORICAL

_SITES: dict[str, list[str]] = read_table("neoplasms")["sites"]
_ANY_SITE = "|".join(_SITES)
# Of bounded length, or a long list would be read again from each of its words.
_SITE_LIST = (
    rf"(?:(?:{_ANY_SITE}|and|to|the|both|left|right|multiple|thoracic|lumbar) ){{0,40}}"
    rf"(?:{_ANY_SITE})"
)
_SPREAD = (
    rf"(?:metasta\w+|spread)(?: \w+){{0,4}}? (?:to|in|involving) (?P<after>{_SITE_LIST})"
    rf"|(?P<before>{_SITE_LIST}) metastas[ie]s"
)
_CANCER = r"(?:cancer|\w*carcinoma)"
_CAME_FOR = r"(?:admitted|admission|here|presents|encounter|visit)(?: \w+)? for (?:\w+ ){0,5}"
_THERAPIES = {
    "chemotherapy": "V58.11",
    "radiation|radiotherapy": "V58.0",
    "immunotherapy": "V58.12",
}
_PRIMARIES = CodeSet("140-195 V10")
_CANCERS = CodeSet("140-209.3 V10")


def metastatic_sites(sheet: Worksheet) -> None:
    cancers = sheet.accepted(_CANCERS)
    if not cancers or not sheet.find(r"metasta\w+|spread"):
        return
    spread_to: set[str] = set()
    for found, mention in sheet.find_all(_SPREAD):
        for words, (secondary, primaries) in _SITES.items():
            sites = found["after"] or found["before"]
            if secondary in spread_to or not re.search(rf"\b(?:{words})\b", sites):
                continue
            rule = "Each site of spread takes a secondary code, not that organ's primary code."
            sheet.add(secondary, cancers[0].score, [mention], rule)
            spread_to.add(secondary)
            for primary in sheet.accepted(code_set(primaries)):
                if not _is_origin(sheet, words, primary):
                    sheet.overrule(primary, rule)
    for words, (secondary, primaries) in _SITES.items():
        origin = [
            primary
            for primary in sheet.named(code_set(primaries))
            if _is_origin(sheet, words, primary)
        ]
        if origin and secondary not in spread_to:
            if not sheet.accepted(_PRIMARIES) and not origin[0].mentions[0].flags & HISTORICAL:
                sheet.add(origin[0].code, cancers[0].score, origin[0].mentions, None)
            for mistaken in sheet.accepted({secondary}):
                sheet.overrule(mistaken, "This site is where the cancer began.")


def _is_origin(sheet: Worksheet, site: str, primary: Suggestion) -> bool:
    named = rf"(?:{site}) (?:\w+ )?{_CANCER}|{_CANCER} of (?:\w+ ){{0,2}}(?:{site})"
    return sheet.find(named, primary) is not None


def stay_for_cancer_therapy(sheet: Worksheet) -> None:
    cancers = sheet.accepted(MALIGNANCIES)
    for therapy, code in _THERAPIES.items():
        if cancers and (mention := sheet.find(f"{_CAME_FOR}(?:{therapy})")):
            rule = "A stay for cancer therapy leads with its own code."
            sheet.add(code, cancers[0].score, [mention], rule)
