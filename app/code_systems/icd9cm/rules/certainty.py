"""Diagnoses that are hedged, withdrawn, or only a test's result."""

from notecoder.code_systems.icd9cm.code_sets import CodeSet
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.assertion import UNCERTAIN
from notecoder.text.sections import SECTION

_ABNORMAL_FINDINGS = CodeSet("275 276.0-276.4 276.7-276.9 285.9 287.5 288.5 288.6 429.3 790-796")
_SHOWN = r"(?:x ray|radiograph|film|ct|scan) (?:\w+ )?(?:show|reveal|demonstrat)\w+"
_CONFIRMED_ONLY = CodeSet("042 V08 079.53 488")
_NOVEL_INFLUENZA = CodeSet("488")


@rule(Step.ADMIT)
def excluded_after_study(sheet: Worksheet) -> None:
    """A diagnosis that was only ever suspected, and later denied, gets no code."""
    for suspected in sheet.accepted():
        denial = suspected.denial
        if denial and all(
            _is_provisional(m) and m.words < denial.words for m in suspected.mentions
        ):
            suspected.mentions = [denial]
            sheet.put_aside(suspected, "negated")


@rule(Step.ADMIT)
def suspected_only_on_admission(sheet: Worksheet) -> None:
    accepted = sheet.accepted()
    if not any(m.section == SECTION["discharge_diagnoses"] for s in accepted for m in s.mentions):
        return
    for suspected in filter(_is_hedged, accepted):
        if all(m.section == SECTION["admission_diagnoses"] for m in suspected.mentions):
            sheet.overrule(suspected, "It was suspected on admission, and not at discharge.")


def _is_provisional(mention: Mention) -> bool:
    if mention.section == SECTION["admission_diagnoses"]:
        return True
    return bool(mention.flags & UNCERTAIN) and mention.section != SECTION["discharge_diagnoses"]


@rule(Step.ADMIT)
def confirmed_only(sheet: Worksheet) -> None:
    """HIV and novel influenza are never coded on suspicion, even for an inpatient."""
    for infection in filter(_is_hedged, sheet.accepted(_CONFIRMED_ONLY)):
        if infection.code in _NOVEL_INFLUENZA:
            sheet.replace([infection], "487.1", "A novel strain is coded only once confirmed.")
        else:
            sheet.put_aside(infection, "uncertain")


@rule(Step.ADMIT)
def hedged_is_certain(sheet: Worksheet) -> None:
    for hedged in filter(_is_hedged, sheet.accepted()):
        why = "For an inpatient, a diagnosis still hedged is coded as certain."
        hedged.rule = hedged.rule or why


def _is_hedged(suggestion: Suggestion) -> bool:
    return all(mention.flags & UNCERTAIN for mention in suggestion.mentions)


@rule(Step.ADMIT)
def results_are_not_diagnoses(sheet: Worksheet) -> None:
    if sheet.is_outpatient:
        return
    for finding in sheet.accepted(_ABNORMAL_FINDINGS):
        if all(_is_result(sheet, mention) for mention in finding.mentions):
            why = "A test result is coded only once the clinician says that it matters."
            sheet.overrule(finding, why)


def _is_result(sheet: Worksheet, mention: Mention) -> bool:
    return mention.section == SECTION["results"] or bool(sheet.find(_SHOWN, mention, reach=8))
