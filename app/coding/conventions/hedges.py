"""Diagnoses that are hedged, withdrawn, over, or only a test's result, in any code system."""

from collections.abc import Container

from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.assertion import UNCERTAIN
from notecoder.text.sections import SECTION

_SHOWN = r"(?:x ray|radiograph|film|ct|scan) (?:\w+ )?(?:show|reveal|demonstrat)\w+"
WEEKS_A_YEAR = 52
_SURELY_PAST = 0.9


def is_hedged(suggestion: Suggestion) -> bool:
    return all(mention.flags & UNCERTAIN for mention in suggestion.mentions)


def drop_withdrawn(sheet: Worksheet) -> None:
    """A diagnosis that was only ever suspected, and later denied, gets no code."""
    for suspected in sheet.accepted():
        denial = suspected.denial
        if denial and all(
            _is_provisional(m) and m.words < denial.words for m in suspected.mentions
        ):
            suspected.mentions = [denial]
            sheet.put_aside(suspected, "negated")


def _is_provisional(mention: Mention) -> bool:
    if mention.section == SECTION["admission_diagnoses"]:
        return True
    return bool(mention.flags & UNCERTAIN) and mention.section != SECTION["discharge_diagnoses"]


def drop_admission_hedges(sheet: Worksheet) -> None:
    accepted = sheet.accepted()
    if not any(m.section == SECTION["discharge_diagnoses"] for s in accepted for m in s.mentions):
        return
    for suspected in filter(is_hedged, accepted):
        if all(m.section == SECTION["admission_diagnoses"] for m in suspected.mentions):
            sheet.overrule(suspected, "It was suspected on admission, and not at discharge.")


def explain_hedges(sheet: Worksheet) -> None:
    for hedged in filter(is_hedged, sheet.accepted()):
        why = "For an inpatient, a diagnosis still hedged is coded as certain."
        hedged.rule = hedged.rule or why


def drop_bare_results(sheet: Worksheet, findings: Container[str]) -> None:
    if sheet.is_outpatient:
        return
    for finding in sheet.accepted(findings):
        if all(_is_result(sheet, mention) for mention in finding.mentions):
            why = "A test result is coded only once the clinician says that it matters."
            sheet.overrule(finding, why)


def _is_result(sheet: Worksheet, mention: Mention) -> bool:
    return mention.section == SECTION["results"] or bool(sheet.find(_SHOWN, mention, reach=8))


def drop_finished(sheet: Worksheet, can_end: Container[str]) -> None:
    for problem in sheet.accepted(can_end):
        # The ranker has weighed the reader's "past" already, so it takes more to overrule it.
        is_certain = all(
            m.past_chance > _SURELY_PAST or (sheet.weeks_since(m) or 0) >= WEEKS_A_YEAR
            for m in problem.mentions
        )
        if problem.is_past and is_certain and not problem.rule:
            sheet.overrule(problem, "It was over before this encounter.")
