"""Sepsis: the systemic infection by its organism, then R65.2 if it is severe."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet, code_set
from notecoder.code_systems.icd10cm.rules.organisms import is_only_covered, organisms_beside
from notecoder.coding.conventions.forms import forms_of, places, settle
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_BACTERIAL = CodeSet("A40 A41")
_SYSTEMIC = CodeSet("A02.1 A22.7 A26.7 A32.7 A39.2-A39.4 A40 A41 A42.7 A54.86 B00.7 B37.7")
_SEVERE, _SEPSIS = CodeSet("R65.2"), CodeSet("A02.1 A32.7 A40 A41 A54.86 B37.7 R65.2")
_CODED_ELSEWHERE = CodeSet("O03-O08 O85 P36")
_ORGAN_FAILURES = CodeSet("D65 G72.81 G93.41 J80 J96.0 J96.2 K72.0 N17")
_CULTURED = CodeSet("A40 A41 A49 B95 B96 R78.81")
_SAID = (
    r"sepsis|septicemia|septic"
    r"(?! (?:arthritis|joint|knee|hip|embol\w*|bursitis|thromb\w*|abortion|work ?up)\b)"
)
_LEADS_TO = r"(?:sepsis|septic) (?:\w+ ){0,8}(?:with|complicated by|causing|resulting in)"


@rule(Step.ADMIT)
def sepsis_must_be_named(sheet: Worksheet) -> None:
    """Neither urosepsis nor bacteremia is sepsis."""
    forms = sheet.accepted(_BACTERIAL)
    if not forms or sheet.find(_SAID, *sheet.matched(_SEPSIS), *forms):
        return
    for words, code in ("urosepsis", "N39.0"), ("bacteremia", "R78.81"):
        if said := sheet.find(words, *forms):
            why = "Sepsis is coded only where the clinician uses the word."
            sheet.derive(code, forms[:1], [said], why)
            for form in forms:
                sheet.overrule(form, why)


@rule(Step.SHARPEN)
def organism_of_sepsis(sheet: Worksheet) -> None:
    forms, severe = forms_of(sheet, _BACTERIAL), sheet.accepted(_SEVERE)
    mentions = places(forms + severe)
    if sheet.accepted(_CODED_ELSEWHERE) or not sheet.find(_SAID, *mentions):
        return
    in_blood = "blood|bacteremia"
    grown = [
        m for s in sheet.named(_CULTURED) for m in s.current if sheet.find(in_blood, m, reach=8)
    ]
    found = organisms_beside(sheet, *mentions) or organisms_beside(sheet, *grown, reach=4)
    codes = list(dict.fromkeys(organism.sepsis for organism in found))
    why = "Sepsis leads with the systemic infection, by its organism if one is named."
    if forms and not codes and is_only_covered(sheet, forms[0]):
        codes = ["A41.9"]
    if forms:
        settle(sheet, forms, codes, why)
    elif not sheet.accepted(_SYSTEMIC) and not severe[0].is_past:
        sheet.derive((codes or ["A41.9"])[0], severe[:1], mentions, why)


@rule(Step.LINK)
def severity_of_sepsis(sheet: Worksheet) -> None:
    lead = sheet.accepted(_SYSTEMIC)[:1]
    if not lead or sheet.accepted(code_set("T81.12")):
        return
    mentions = places(sheet.accepted(_SEPSIS) + sheet.named(_SEVERE))
    shock = sheet.find(r"septic shock|sepsis (?:with|and) shock", *mentions)
    said = shock or sheet.find("severe sepsis", *mentions) or _failure_from_it(sheet)
    code = "R65.21" if shock else "R65.20"
    why = "Sepsis is severe when it is called so, or brings shock or acute organ dysfunction."
    if said:
        sheet.derive(code, lead, [said], why)
    for other in sheet.accepted(code_set("R65 R78.81 R57.9" if shock else "R65 R78.81")):
        if not said or other.code != code:
            sheet.overrule(other, why if other.code in _SEVERE else "The sepsis says it already.")


def _failure_from_it(sheet: Worksheet) -> Mention | None:
    for failure in sheet.accepted(_ORGAN_FAILURES):
        if cause := sheet.find_cause(_SAID, failure):
            return cause
        for mention in (m for m in failure.mentions if not m.attributes.cause):
            links = sheet.search(_LEADS_TO, mention, reach=16)
            if any(link.words[0] <= mention.words[0] for _, link in links):
                return mention
    return None
