"""Diagnoses that are hedged, withdrawn, or only a test's result."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.coding.conventions import hedges
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.sections import SECTION

_ABNORMAL_FINDINGS = CodeSet("D64.9 D69.6 D72.8 E83.3-E83.5 E87.0-E87.6 E87.8 E88.09 I51.7 R70-R97")
_CONFIRMED_ONLY = CodeSet("A92.5 B20 B97.35 J09 J10 J12.82 U07 Z21")
# What is left of one that is only suspected.
_UNCONFIRMED = {
    "J09.X1": "J11.00", "J09.X2": "J11.1", "J09.X3": "J11.2", "J09.X9": "J11.89",
    "J10.00": "J11.00", "J10.01": "J11.00", "J10.08": "J11.08", "J10.1": "J11.1",
    "J10.2": "J11.2", "J10.81": "J11.81", "J10.82": "J11.82", "J10.83": "J11.83",
    "J10.89": "J11.89", "J12.82": "J12.9",
}  # fmt: skip
_DISEASES = CodeSet("A00-N99")
_REPLACEABLE = CodeSet("A00-N99 Q00-T88")
_FIRST, _FINAL = SECTION["admission_diagnoses"], SECTION["discharge_diagnoses"]
_MOST_ITEMS = 4
_AVERTED = "impending|threatened"


@rule(Step.ADMIT)
def excluded_after_study(sheet: Worksheet) -> None:
    hedges.drop_withdrawn(sheet)


@rule(Step.ADMIT)
def replaced_after_procedure(sheet: Worksheet) -> None:
    """The postoperative diagnosis is the more definite, and is the one coded (IV.A.2)."""
    diagnoses = sheet.accepted(_REPLACEABLE)
    final = {s.code[:3] for s in diagnoses if any(m.section == _FINAL for m in s.mentions)}
    early = [s for s in diagnoses if all(m.section == _FIRST for m in s.mentions)]
    # A stay's list on admission holds lasting diseases too, which need not be repeated.
    if not final or (len(early) > 1 and not sheet.is_outpatient):
        return
    for first in (s for s in early if s.code[:3] not in final):
        if not sheet.find("same", *sheet.neighbours(first.mentions[0], 0, _MOST_ITEMS)):
            sheet.overrule(first, "The final diagnosis replaces it.")


@rule(Step.ADMIT)
def suspected_only_on_admission(sheet: Worksheet) -> None:
    hedges.drop_admission_hedges(sheet)


@rule(Step.ADMIT)
def confirmed_only(sheet: Worksheet) -> None:
    """These are never coded on suspicion, even for an inpatient (I.C.1.a, f and g, I.C.10.c)."""
    for infection in filter(hedges.is_hedged, sheet.named(_CONFIRMED_ONLY)):
        if infection.code in _UNCONFIRMED:
            why = "The virus is coded only once it is confirmed."
            sheet.replace([infection], _UNCONFIRMED[infection.code], why)
        else:
            sheet.put_aside(infection, "uncertain")


@rule(Step.ADMIT)
def hedged_is_certain(sheet: Worksheet) -> None:
    hedges.explain_hedges(sheet)


@rule(Step.ADMIT)
def only_impending(sheet: Worksheet) -> None:
    """Where the index has a code for the threat, the word is in the code's own phrase (I.B.11)."""
    for threat in sheet.accepted(_DISEASES):
        said = [sheet.find(_AVERTED, mention, reach=1) for mention in threat.mentions]
        if all(s and s.words[0] < m.words[0] for s, m in zip(said, threat.mentions, strict=True)):
            sheet.put_aside(threat, "hypothetical")


@rule(Step.ADMIT)
def results_are_not_diagnoses(sheet: Worksheet) -> None:
    hedges.drop_bare_results(sheet, _ABNORMAL_FINDINGS)
