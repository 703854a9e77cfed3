"""Diagnoses that are hedged, withdrawn, or only a test's result."""

from notecoder.code_systems.icd9cm.code_sets import CodeSet
from notecoder.coding.conventions import hedges
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_ABNORMAL_FINDINGS = CodeSet("275 276.0-276.4 276.7-276.9 285.9 287.5 288.5 288.6 429.3 790-796")
_CONFIRMED_ONLY = CodeSet("042 V08 079.53 488")
_NOVEL_INFLUENZA = CodeSet("488")


@rule(Step.ADMIT)
def excluded_after_study(sheet: Worksheet) -> None:
    hedges.drop_withdrawn(sheet)


@rule(Step.ADMIT)
def suspected_only_on_admission(sheet: Worksheet) -> None:
    hedges.drop_admission_hedges(sheet)


@rule(Step.ADMIT)
def confirmed_only(sheet: Worksheet) -> None:
    """HIV and novel influenza are never coded on suspicion, even for an inpatient."""
    for infection in filter(hedges.is_hedged, sheet.accepted(_CONFIRMED_ONLY)):
        if infection.code in _NOVEL_INFLUENZA:
            sheet.replace([infection], "487.1", "A novel strain is coded only once confirmed.")
        else:
            sheet.put_aside(infection, "uncertain")


@rule(Step.ADMIT)
def hedged_is_certain(sheet: Worksheet) -> None:
    hedges.explain_hedges(sheet)


@rule(Step.ADMIT)
def results_are_not_diagnoses(sheet: Worksheet) -> None:
    hedges.drop_bare_results(sheet, _ABNORMAL_FINDINGS)
