"""Sepsis: the systemic infection, then 995.91, or 995.92 with organ dysfunction or shock."""

from notecoder.code_systems.icd9cm.code_sets import CodeSet
from notecoder.code_systems.icd9cm.rules.pairs import ORGANISMS
from notecoder.coding.conventions.worksheet import Worksheet

_SEPSIS = CodeSet("038 995.91 995.92 785.52")
_SYSTEMIC_INFECTIONS = CodeSet("003.1 022.3 036.2 038 054.5 112.5 771.81")
_LOCAL_INFECTIONS = CodeSet("480-486 507.0 567 575.0 576.1 590 599.0 681 682")
_ORGAN_FAILURES = CodeSet("286.6 348.31 518.81 518.84 570 584")
_OBSTETRIC_OR_NEWBORN = CodeSet("670.2 771.81")


def sepsis(sheet: Worksheet) -> None:
    found = sheet.accepted(_SEPSIS)
    if not found or sheet.accepted(_OBSTETRIC_OR_NEWBORN):
        return
    lead = found[0]
    said = sheet.find("sepsis|septic shock|septic(?! \\w)")
    if said is None:
        return
    infections = sheet.accepted(_SYSTEMIC_INFECTIONS)
    if all(infection.code == "038.9" for infection in infections):
        named = (code for words, (_, code, _) in ORGANISMS.items() if sheet.find(words, lead))
        rule = "Sepsis leads with the systemic infection, by its organism if one is named."
        sheet.add(next(named, "038.9"), lead.score, [said], rule)
    for source in sheet.named(_LOCAL_INFECTIONS)[:1]:
        if sheet.find("sepsis|septic", source):
            sheet.add(
                source.code,
                lead.score * 0.9,
                source.mentions,
                "The local infection behind sepsis is coded too.",
            )
    shock = sheet.find("septic shock")
    if shock:
        sheet.add("785.52", lead.score, [shock], None)
    sentences = {sheet.note.sentence[mention.words[0]] for s in found for mention in s.mentions}
    failing = any(
        sheet.note.sentence[mention.words[0]] in sentences
        for failure in sheet.accepted(_ORGAN_FAILURES)
        for mention in failure.mentions
    )
    severe = shock or failing or sheet.find("severe sepsis")
    right, wrong = ("995.92", "995.91") if severe else ("995.91", "995.92")
    rule = "Sepsis takes 995.91, or 995.92 with acute organ dysfunction or shock."
    sheet.add(right, lead.score, [said], rule)
    for other in sheet.accepted({wrong, "995.90"}):
        sheet.overrule(other, rule)
