"""Sepsis: the systemic infection, then 995.91, or 995.92 with organ dysfunction or shock."""

from notecoder.code_systems.icd9cm.code_sets import CodeSet, code_set
from notecoder.code_systems.icd9cm.rules.organisms import organism_beside
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_SEPSIS = CodeSet("003.1 036.2 038 054.5 112.5 995.91 995.92 785.52")
_SYSTEMIC_INFECTIONS = CodeSet("003.1 022.3 036.2 038 054.5 112.5 771.81")
_LOCAL_INFECTIONS = CodeSet("480-486 507.0 567 575.0 576.1 590 599.0 681 682")
_ORGAN_FAILURES = CodeSet("286.6 348.31 518.81 518.84 570 584")
_OBSTETRIC_OR_NEWBORN = CodeSet("670.2 771.81")
_INFECTIONS_FROM_CARE = CodeSet("996.6 998.59 999.3")
_CULTURED = CodeSet("038 041 790.7")
_SAID = (
    r"sepsis|septic shock|septic(?! (?:arthritis|joint|knee|hip|embol|bursitis|thromb|abortion))"
)


def _sepsis(sheet: Worksheet) -> tuple[list[Suggestion], list[Mention]]:
    """Its likeliest code, and the places that speak of this episode."""
    found = sheet.accepted(_SEPSIS)
    if not found or sheet.accepted(_OBSTETRIC_OR_NEWBORN):
        return [], []
    mentions = [mention for s in found for mention in s.mentions]
    mentions = [m for m in mentions if not m.is_past] or mentions
    lead = [s for s in found if not s.is_past] or found
    return (lead[:1], mentions) if sheet.find(_SAID, *mentions) else ([], [])


@rule(Step.SHARPEN)
def sepsis_after_care(sheet: Worksheet) -> None:
    for complication in sheet.accepted(_INFECTIONS_FROM_CARE)[:1]:
        if said := sheet.find("sepsis", complication, reach=0):
            why = f"Sepsis is coded beside {complication.code}."
            sheet.derive("995.91", [complication], [said], why)


@rule(Step.LINK)
def systemic_infection(sheet: Worksheet) -> None:
    lead, mentions = _sepsis(sheet)
    if not lead or any(s.code != "038.9" for s in sheet.accepted(_SYSTEMIC_INFECTIONS)):
        return
    grown = [m for s in sheet.named(_CULTURED) for m in s.current if sheet.find("blood", m)]
    found = organism_beside(sheet, *mentions, *grown)
    why = "Sepsis leads with the systemic infection, by its organism if one is named."
    sheet.derive(found[0].septicemia if found else "038.9", lead, mentions, why)
    for germ in sheet.accepted({found[0].as_cause}) if found else []:
        if not sheet.accepted(_LOCAL_INFECTIONS):
            sheet.put_aside(germ, "combined")


@rule(Step.LINK)
def source_of_sepsis(sheet: Worksheet) -> None:
    lead, _ = _sepsis(sheet)
    for sepsis in sheet.accepted(_SEPSIS) if lead else []:
        for source in sheet.named_with(sepsis, _LOCAL_INFECTIONS)[:1]:
            why = "The local infection behind sepsis is coded too."
            sheet.derive(source.code, lead, source.mentions, why)


@rule(Step.LINK)
def severity_of_inflammation(sheet: Worksheet) -> None:
    for response in sheet.accepted({"995.93"}):
        if any(map(response.shares_sentence, sheet.accepted(_ORGAN_FAILURES))):
            sheet.replace([response], "995.94", "SIRS with acute organ dysfunction is 995.94.")


@rule(Step.LINK)
def severity_of_sepsis(sheet: Worksheet) -> None:
    lead, mentions = _sepsis(sheet)
    if not lead:
        return
    why = "Sepsis takes 995.91, or 995.92 with acute organ dysfunction or shock."
    shock = sheet.find("septic shock", *mentions)
    sentences = {mention.sentence for mention in mentions}
    failures = (m for failure in sheet.accepted(_ORGAN_FAILURES) for m in failure.mentions)
    is_severe = any(m.sentence in sentences for m in failures) or bool(
        shock or sheet.find("severe sepsis", *mentions)
    )
    if shock:
        sheet.derive("785.52", lead, [shock], None)
    sheet.derive("995.92" if is_severe else "995.91", lead, mentions, why)
    for other in sheet.accepted(code_set("995.90 995.91" if is_severe else "995.90 995.92 785.52")):
        sheet.overrule(other, why)
