"""Where a cancer began and has spread, whether it is over, and what it brings with it."""

import re

from notecoder.code_systems.icd10cm.code_sets import MALIGNANCIES, CodeSet, code_set
from notecoder.code_systems.icd10cm.rules.tables import by_codes, read_table
from notecoder.coding.conventions.cancer_wording import (
    CAME_FOR,
    UNKNOWN_PRIMARY,
    is_origin,
    sites_of_spread,
    spread_pattern,
)
from notecoder.coding.conventions.forms import first_called, is_called, places
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_TABLE = read_table("neoplasms")
_SITES = {words: (secondary, CodeSet(own)) for words, (secondary, own) in _TABLE["sites"].items()}
_HISTORY = by_codes(_TABLE["history"])
_SPREAD = spread_pattern(_SITES)
_CANCERS, _SECONDARIES = CodeSet("C00-C96 Z85"), CodeSet("C77-C79")
_PRIMARIES = CodeSet("C00-C76 C7A C81-C96 Z85")
# "Metastatic carcinoma of" one of these names the site of spread.
_SELDOM_PRIMARY = CodeSet("C78.2 C78.6 C78.7 C79.3 C79.5")
_METASTATIC_OF = r"metastatic \w+ of"
_THERAPIES = {
    "chemotherapy": "Z51.11",
    "radiation|radiotherapy": "Z51.0",
    "immunotherapy": "Z51.12",
}
_UNDER_TREATMENT = (
    r"(?:on|receiving|undergoing|currently|continues|cycle \d+ of) (?:\w+ ){0,2}(?:chemotherapy"
    r"|radiation|immunotherapy|tamoxifen|anastrozole|letrozole|exemestane|arimidex|lupron"
    r"|leuprolide|androgen deprivation)"
)
_CURED = (
    r"cured|survivor|ned|no evidence of (?:\w+ )?(?:disease|recurrence)|(?:cancer|disease) free"
    r"|(?:resected|excised|treated) (?:\w+ ){0,3}(?:years ago|in (?:19|20)\d\d)"
)
_ACTIVE = r"recurren(?:t|ce)|metasta\w+|active surveillance|watchful waiting"
# Their last character tells whether they are in remission.
_OF_THE_BLOOD = CodeSet("C90-C93 C94.0-C94.3 C94.8 C95")
_LYMPHOMAS = CodeSet("C81-C85")
_REMISSION = r"(?<!not )(?<!yet )(?<!never )(?:in|achieved) (?:(?!partial)\w+ ){0,2}remission"
_CANCER = r"cancer|malignan\w+|neoplas\w+|\w*carcinoma|lymphoma|leukemia|myeloma|tumor"
_VAGUE_ANEMIAS = CodeSet("D63.8 D64.9")


@rule(Step.ADMIT)
def cancer_or_its_history(sheet: Worksheet) -> None:
    if not sheet.accepted(_CANCERS):
        return
    for sites, code in _HISTORY:
        cancers, history = sheet.accepted(sites), sheet.accepted({code})
        if not cancers and not history:
            continue
        why = "A cancer that is present or being treated is coded as current."
        if (said := sheet.find(_UNDER_TREATMENT, *cancers, *history)) and not said.is_past:
            for cancer in (cancers or sheet.named(sites))[:1]:
                sheet.replace(history, cancer.code, why)
            continue
        for cancer in cancers:
            if _is_over(sheet, cancer, history):
                why = "A cancer that is gone and no longer treated takes a history code."
                sheet.derive(code, [cancer], cancer.mentions, why)
                sheet.put_aside(cancer, "historical")
            elif history and any(m.overlaps(history[0].mentions[0]) for m in cancer.current):
                sheet.overrule(history[0], why)


def _is_over(sheet: Worksheet, cancer: Suggestion, history: list[Suggestion]) -> bool:
    if sheet.find(_ACTIVE, cancer, reach=6):
        return False
    if history and history[0].score > cancer.score:
        return True
    return all(sheet.find(_CURED, m, any_status=True) for m in cancer.mentions)


@rule(Step.SHARPEN)
def metastatic_sites(sheet: Worksheet) -> None:
    cancers = sheet.accepted(_CANCERS)
    about = cancers + sheet.named(_SECONDARIES)
    if not cancers or not sheet.find(r"metasta\w+|spread", *about):
        return
    spread = sites_of_spread(sheet, _SPREAD, about)
    for words, (secondary, own) in _SITES.items():
        if said := [m for sites, m in spread.items() if re.search(rf"\b(?:{words})\b", sites)]:
            why = "Each site of spread takes a secondary code, not that organ's primary code."
            sheet.derive(
                secondary, cancers[:1], [sheet.find(words, *said, reach=0) or said[0]], why
            )
            for primary in sheet.accepted(own):
                if not is_origin(sheet, words, primary):
                    sheet.overrule(primary, why)
        elif origin := [s for s in sheet.named(own) if is_origin(sheet, words, s)]:
            if not sheet.accepted(_PRIMARIES) and not origin[0].mentions[0].is_past:
                sheet.derive(origin[0].code, cancers[:1], origin[0].mentions, None)
            for mistaken in sheet.accepted({secondary}):
                if not (secondary in _SELDOM_PRIMARY and sheet.find(_METASTATIC_OF, mistaken)):
                    sheet.overrule(mistaken, "This site is where the cancer began.")


@rule(Step.LINK)
def origin_of_metastases(sheet: Worksheet) -> None:
    """One phrase may hold both, as "metastases from melanoma" does."""
    for secondary in [] if sheet.accepted(_PRIMARIES) else sheet.accepted(_SECONDARIES)[:1]:
        causes = {w for m in secondary.mentions for w in m.attributes.cause or ()}
        named = sheet.named_with(secondary, _PRIMARIES)
        for primary in [s for s in named if s.mentions[0].words[-1] in causes][:1]:
            sheet.derive(primary.code, [secondary], primary.mentions, "The primary is coded too.")


@rule(Step.LINK)
def unknown_primary(sheet: Worksheet) -> None:
    secondaries = sheet.accepted(_SECONDARIES)
    if secondaries and (said := sheet.find(UNKNOWN_PRIMARY, *secondaries)):
        sheet.derive("C80.1", secondaries[:1], [said], "A primary of unknown site is coded too.")


@rule(Step.PRUNE)
def known_primary(sheet: Worksheet) -> None:
    for vague in sheet.accepted({"C80.1"}):
        if sheet.accepted(code_set("C00-C76 C7A C81-C96")) and not sheet.find(
            UNKNOWN_PRIMARY, vague
        ):
            sheet.overrule(vague, "The note says where the cancer began.")


@rule(Step.LINK)
def encounter_for_cancer_therapy(sheet: Worksheet) -> None:
    cancers = sheet.accepted(MALIGNANCIES)
    for therapy, code in _THERAPIES.items() if cancers else []:
        wording = rf"{CAME_FOR}(?:{therapy})(?! (?:induced|related|oncology|consult\w*|teaching))"
        said = sheet.find(wording, *cancers, *sheet.matched({code}))
        if said and not sheet.find(r"after|following|post|discuss\w*|follow", said, reach=0):
            why = "An encounter for cancer therapy leads with its own code."
            sheet.derive(code, cancers[:1], [said], why)


@rule(Step.LINK)
def anemia_in_cancer(sheet: Worksheet) -> None:
    for anemia in sheet.accepted(_VAGUE_ANEMIAS) if sheet.accepted(MALIGNANCIES) else []:
        if sheet.find_cause("chemotherapy", anemia):
            sheet.replace([anemia], "D64.81", "Anemia from chemotherapy has its own code.")
        elif sheet.find_cause(_CANCER, anemia) or sheet.find(
            rf"anemia (?:of|in) (?:\w+ )?(?:{_CANCER})", anemia
        ):
            sheet.replace([anemia], "D63.0", "Anemia from a cancer has its own code.")


@rule(Step.SHARPEN)
def remission_of_cancer(sheet: Worksheet) -> None:
    why = "The last character tells remission and relapse."
    for cancer in sheet.accepted(_OF_THE_BLOOD):
        states = {r"relapsed?": "2", _REMISSION: "1"}
        if state := first_called(sheet, states, places([cancer]), MALIGNANCIES):
            sheet.replace([cancer], cancer.code[:-1] + state, why)
    for lymphoma in sheet.accepted(_LYMPHOMAS):
        if is_called(sheet, _REMISSION, places([lymphoma]), MALIGNANCIES):
            sheet.replace([lymphoma], lymphoma.code[:5] + "A", why)
