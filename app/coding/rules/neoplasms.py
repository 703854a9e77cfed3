"""Which of a cancer's sites is the primary, and which are metastases."""

import re

from app.codes.icd9 import MALIGNANCIES, CodeSet
from app.coding.rules.tables import read_table
from app.coding.sheet import Sheet

_SITES: dict[str, list[str]] = read_table("neoplasms")["sites"]
_ANY_SITE = "|".join(_SITES)
_SITE_LIST = (
    rf"(?:(?:{_ANY_SITE}|and|to|the|both|left|right|multiple|thoracic|lumbar) )*(?:{_ANY_SITE})"
)
_SPREAD = (
    rf"(?:metasta\w+|spread)(?: \w+){{0,4}}? (?:to|in|involving) (?P<after>{_SITE_LIST})"
    rf"|(?P<before>{_SITE_LIST}) metastas[ie]s"
)
_CANCERS = CodeSet("140-209.3 V10")


def metastatic_sites(sheet: Sheet) -> None:
    cancers = sheet.accepted(_CANCERS)
    if not cancers or not sheet.find(r"metasta\w+|spread"):
        return
    spread_to: set[str] = set()
    for found, mention in sheet.find_all(_SPREAD):
        for words, (secondary, primaries) in _SITES.items():
            if not re.search(rf"\b(?:{words})\b", found["after"] or found["before"]):
                continue
            rule = "Each site of spread takes a secondary code, not that organ's primary code."
            sheet.add(secondary, cancers[0].score, [mention], rule)
            spread_to.add(secondary)
            for primary in sheet.accepted(CodeSet(primaries)):
                if not sheet.find(
                    rf"(?:{words}) (?:\w+ )?(?:cancer|\w*carcinoma)|\w*carcinoma of (?:\w+ ){{0,2}}(?:{words})"
                ):
                    sheet.overrule(primary, rule)
    for secondary, primaries in _SITES.values():
        if secondary not in spread_to and sheet.accepted(CodeSet(primaries)):
            for mistaken in sheet.accepted({secondary}):
                sheet.overrule(mistaken, "This site is where the cancer began.")


def stay_for_cancer_therapy(sheet: Sheet) -> None:
    cancers = sheet.accepted(MALIGNANCIES)
    for therapy, code in (
        ("chemotherapy", "V58.11"),
        ("radiation|radiotherapy", "V58.0"),
        ("immunotherapy", "V58.12"),
    ):
        came_for = rf"(?:admitted|admission|here|presents|encounter|visit)(?: \w+)? for (?:\w+ ){{0,5}}(?:{therapy})"
        if cancers and (mention := sheet.find(came_for)):
            sheet.add(
                code,
                cancers[0].score,
                [mention],
                "A stay for cancer therapy leads with its own code.",
            )
