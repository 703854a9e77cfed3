"""Whether a disease other than cancer is the patient's now, or is history, or a relative's."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet, code_set
from notecoder.code_systems.icd10cm.rules.tables import by_codes, read_table
from notecoder.coding.conventions.hedges import WEEKS_A_YEAR, drop_finished
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.assertion import NEGATED
from notecoder.text.sections import SECTION

_TABLE = read_table("history")
_PERSONAL, _FAMILY = by_codes(_TABLE["personal"]), by_codes(_TABLE["family"])
_CAN_END = CodeSet(_TABLE["can_end"])
_HISTORIES, _FAMILY_HISTORIES = CodeSet("Z86 Z87"), CodeSet("Z80-Z84")
_DISEASES = CodeSet("A00-Q99 U07")
_ONGOING = r"recurren(?:t|ce)|chronic|ongoing|active|persist\w+"
# Where a clinician weighs it, a past or a relative's disease bears on the patient's care.
_WEIGHED_IN = [SECTION[s] for s in ("none", "chief_complaint", "assessment", "discharge_diagnoses")]
_OF_A_RELATIVE = (
    r"family history|(?:grand)?(?:mother|father|parent)s?|mom|dad|(?:sister|brother|sibling)s?"
    r"|(?:aunt|uncle|son|daughter)s?"
)
_OWN_PROBLEMS = CodeSet("A00-T88")
_REACH, _LIST_REACH, _LEAST_CHANCE = 5, 12, 0.1
_RELATIVES = "A relative's disease takes a family history code."


@rule(Step.ADMIT)
def personal_history(sheet: Worksheet) -> None:
    for diseases, history in _PERSONAL:
        for disease in sheet.named(diseases):
            if not _is_over(sheet, disease):
                continue
            why = "A disease that is over takes a history code."
            if sheet.recommends(disease):
                sheet.derive(history, [disease], disease.mentions, why)
                sheet.put_aside(disease, "historical")
            elif not sheet.accepted(diseases) and not sheet.accepted(code_set(history[:6])):
                for weighed in _weighed(sheet, "history", disease.mentions)[:1]:
                    sheet.derive(history, [], [weighed], why)


def _weighed(
    sheet: Worksheet, words: str, mentions: list[Mention], reach: int = _REACH
) -> list[Mention]:
    return [
        m
        for m in mentions
        if m.section in _WEIGHED_IN and not m.flags & NEGATED
        if sheet.find(words, m, reach=reach, any_status=True)
    ]


def _is_over(sheet: Worksheet, disease: Suggestion) -> bool:
    if sheet.find(_ONGOING, disease, reach=2):
        return False
    return all(m.is_past or (sheet.weeks_since(m) or 0) >= WEEKS_A_YEAR for m in disease.mentions)


@rule(Step.ADMIT)
def family_history(sheet: Worksheet) -> None:
    relatives = {code: e for code, e in sheet.set_aside.items() if e.reason == "family"}
    for listed in sheet.named(_FAMILY_HISTORIES):
        is_doubted = _LEAST_CHANCE < listed.score < sheet.threshold
        if is_doubted and (said := _bears_on_care(sheet, listed.mentions)):
            sheet.derive(listed.code, [], said, _RELATIVES)
    for code, entry in relatives.items():
        history = next((history for diseases, history in _FAMILY if code in diseases), None)
        said = _bears_on_care(sheet, entry.mentions)
        taken = (m for s in sheet.accepted() if s.code.startswith("Z8") for m in s.mentions)
        if history and said and not any(map(said[0].overlaps, taken)):
            sheet.derive(history, [], said, _RELATIVES)


def _bears_on_care(sheet: Worksheet, mentions: list[Mention]) -> list[Mention]:
    """With no problem of the patient's own, the family's are what the visit is about."""
    if sheet.accepted(_OWN_PROBLEMS):
        return _weighed(sheet, "family history", mentions, _LIST_REACH)
    return [
        m
        for m in mentions
        if not m.flags & NEGATED
        if sheet.find(_OF_A_RELATIVE, m, any_status=True)
    ]


@rule(Step.SINGLE_OUT)
def present_or_past(sheet: Worksheet) -> None:
    """The same words are not both a disease and its history."""
    for history in sheet.accepted(_HISTORIES):
        for disease in sheet.accepted(_DISEASES):
            if all(any(map(m.overlaps, history.mentions)) for m in disease.mentions):
                if history.score > disease.score:
                    sheet.put_aside(disease, "historical")
                elif all(any(map(m.overlaps, disease.mentions)) for m in history.mentions):
                    sheet.overrule(history, f"The same words are coded as {disease.code}.")
                    break


@rule(Step.PRUNE)
def finished_problems(sheet: Worksheet) -> None:
    drop_finished(sheet, _CAN_END)
