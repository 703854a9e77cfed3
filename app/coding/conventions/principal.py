"""Picks the principal diagnosis among those that may lead, and says why, in any code system."""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from notecoder.coding.conventions.precedence import arose_in_hospital
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Ground, Worksheet
from notecoder.runtime.interruption import stopping_point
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
    guidelines: Iterable[tuple[Container[str], str]],
) -> Lead:
    """`worths` has those that may lead. One within `margin` of the best is an alternative."""
    if not worths:
        return Lead()
    followers = {s: _followers(sheet, s, worths, coded_first) for s in worths if sheet.grounds}
    grounds = {s: _grounds(sheet, [s.code, *followers.get(s, ())]) for s in worths}
    total = {s: worth + sum(g.worth for g in grounds[s]) for s, worth in worths.items()}
    lead, *others = sorted(worths, key=lambda s: -total[s])
    reasons = [why for codes, why in guidelines if lead.code in codes][:1]
    reasons += [ground.why for ground in grounds[lead][:2] if ground.worth > 0]
    if after := [c for c in _followers(sheet, lead, worths, coded_first) if c != lead.code]:
        reasons.append(f"The tabular list puts it before {after[0]}.")
    reason = " ".join(reasons) or _by_place(lead, others)
    diagnoses = (s for s in sheet.accepted() if sheet.knowledge.kind_of(s.code) == "diagnosis")
    if late := [s.code for s in diagnoses if s not in worths and arose_in_hospital(s)]:
        reason += f" What arose in hospital, such as {late[0]}, cannot lead."
    close = [s.code for s in others if total[lead] - total[s] < margin]
    return Lead(lead.code, reason, tuple(close[:_MOST_ALTERNATIVES]))


def with_followers(
    sheet: Worksheet, may_lead: list[Suggestion], coded_first: Callable[[str], Container[str]]
) -> dict[Suggestion, Suggestion]:
    """Each as if it stood wherever the codes that must follow it do, in any document of a stay."""

    def placed(lead: Suggestion) -> Suggestion:
        followers = _followers(sheet, lead, set(may_lead), coded_first)
        theirs = [m for code in followers for m in sheet.suggestions[code].mentions]
        return replace(lead, mentions=lead.mentions + theirs)

    return {s: placed(s) if sheet.grounds else s for s in may_lead}


def _followers(
    sheet: Worksheet,
    lead: Suggestion,
    may_lead: Container[Suggestion],
    coded_first: Callable[[str], Container[str]],
) -> list[str]:
    """What speaks for one of these speaks for the code that must come before it."""
    stopping_point()
    return [
        s.code
        for s in sheet.accepted()
        if s not in may_lead and sheet.knowledge.kind_of(s.code) == "diagnosis"
        if not arose_in_hospital(s) and lead.code in coded_first(s.code)
    ]


def _grounds(sheet: Worksheet, codes: list[str]) -> list[Ground]:
    """What speaks against the code itself does not count where its follower is the reason."""
    own, *others = (sheet.grounds.get(code, []) for code in codes)
    theirs = {ground for grounds in others for ground in grounds if ground.worth > 0}
    return sorted(theirs.union(g for g in own if g.worth > 0 or not theirs), reverse=True)


def _by_place(lead: Suggestion, others: list[Suggestion]) -> str:
    if not others:
        return "No other recommended diagnosis may lead."
    for section, reason in _HEADS.items():
        own = [m.words[0] for m in lead.mentions if m.section == section]
        rivals = [m.words[0] for s in others for m in s.mentions if m.section == section]
        if own and min(own) <= min(rivals, default=min(own)):
            return reason
    return "Of the recommended diagnoses, it is the likeliest to have led to the encounter."
