"""Picks the principal diagnosis among those that may lead, and says why, in any code system."""

from collections.abc import Callable, Container, Mapping
from typing import NamedTuple

from notecoder.coding.conventions.precedence import arose_in_hospital
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Ground, Worksheet
from notecoder.text.sections import SECTION

_MOST_ALTERNATIVES = 3
# The first that fits is the reason.
_HEADS = {
    SECTION["discharge_diagnoses"]: "It stands first among the diagnoses that may lead.",
    SECTION["assessment"]: "It stands first in the assessment.",
    SECTION["admission_diagnoses"]: "It is the diagnosis for which the patient was admitted.",
    SECTION["chief_complaint"]: "It is the stated reason for the encounter.",
    SECTION["hospital_course"]: "The hospital course begins with it.",
}


class Lead(NamedTuple):
    code: str | None = None
    reason: str | None = None
    alternatives: tuple[str, ...] = ()


def choose_lead(
    sheet: Worksheet,
    worths: Mapping[Suggestion, float],
    *,
    margin: float,
    coded_first: Callable[[str], Container[str]],
    guideline: Callable[[Suggestion], str | None],
) -> Lead:
    """`worths` has those that may lead. One within `margin` of the best is an alternative."""
    if not worths:
        return Lead()
    followers = {s: _followers(sheet, s, worths, coded_first) for s in worths if sheet.grounds}
    grounds = {s: _grounds(sheet, [s.code, *followers.get(s, ())]) for s in worths}
    total = {s: worth + sum(g.worth for g in grounds[s]) for s, worth in worths.items()}
    lead, *others = sorted(worths, key=lambda s: -total[s])
    reasons = [guideline(lead), *(ground.why for ground in grounds[lead][:2])]
    if after := [c for c in _followers(sheet, lead, worths, coded_first) if c != lead.code]:
        reasons.append(f"The tabular list puts it before {after[0]}.")
    reason = " ".join(filter(None, reasons)) or _by_place(lead, others)
    if late := [s.code for s in sheet.accepted() if s not in worths and arose_in_hospital(s)]:
        reason += f" What arose in hospital, such as {late[0]}, cannot lead."
    close = [s.code for s in others if total[lead] - total[s] < margin]
    return Lead(lead.code, reason, tuple(close[:_MOST_ALTERNATIVES]))


def _followers(
    sheet: Worksheet,
    lead: Suggestion,
    may_lead: Container[Suggestion],
    coded_first: Callable[[str], Container[str]],
) -> list[str]:
    """What speaks for one of these speaks for the code that must come before it."""
    return [
        s.code
        for s in sheet.accepted()
        if s not in may_lead and sheet.knowledge.kind_of(s.code) == "diagnosis"
        if not arose_in_hospital(s) and lead.code in coded_first(s.code)
    ]


def _grounds(sheet: Worksheet, codes: list[str]) -> list[Ground]:
    found = {ground for code in codes for ground in sheet.grounds.get(code, ())}
    return sorted(found, reverse=True)


def _by_place(lead: Suggestion, others: list[Suggestion]) -> str:
    if not others:
        return "No other recommended diagnosis may lead."
    for section, reason in _HEADS.items():
        own = [m.words[0] for m in lead.mentions if m.section == section]
        rivals = [m.words[0] for s in others for m in s.mentions if m.section == section]
        if own and min(own) <= min(rivals, default=min(own)):
            return reason
    return "Of the recommended diagnoses, it is the likeliest to have led to the encounter."
