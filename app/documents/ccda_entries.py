"""What a C-CDA section's coded entries say of its narrative's items, and it leaves unsaid."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from xml.etree.ElementTree import Element

from notecoder.documents.dates import coded_day
from notecoder.runtime.interruption import stopping_point

_NEGATION = re.compile(
    r"\b(?:no|not|non|none|never|nk[df]?a|without|negative|absent|ruled out|refuted)\b"
    r"|\b(?:den[iy]|refus|declin|cancel)",
    re.IGNORECASE,
)
_STATED = re.compile(r"\b(?:resol|active|inactive)", re.IGNORECASE)
_PLANNED = re.compile(r"\b(?:plan|schedul|order|pending)", re.IGNORECASE)
_NOT_YET = ("INT", "RQO", "ARQ", "APT", "PRMS", "PRP")  # Moods.
_PROBLEM_STATUS = "33999-4"  # LOINC.
_PROBLEM_STATUSES = {"413322009": "resolved", "73425007": "inactive"}  # SNOMED CT.
_PROBLEM_TEMPLATE = "2.16.840.1.113883.10.20.22.4.4"
# The name itself comes first, and then its whole item.
_REFERENCES = (
    "value/originalText/reference",
    "consumable/manufacturedProduct/manufacturedMaterial/code/originalText/reference",
    "code/originalText/reference",
    "text/reference",
)


@dataclass(frozen=True)
class Remark:
    words: str
    said_by: re.Pattern[str]  # Narrative that needs no remark.


IN_ERROR = Remark("entered in error", re.compile("(?!)"))


@dataclass(frozen=True)
class Entry:
    ids: list[str]  # Of the narrative, the most exact first.
    name: str
    remark: Remark | None


def entries_of(
    section: Element, of_procedures: bool, earliest_care: date | None
) -> Iterator[Entry]:
    for outer in section.iterfind("entry/*"):
        # A concern or a panel only wraps its statements. Its status is not theirs, unless void.
        wrapped = outer.findall("component/*")
        if outer.tag == "act" and not of_procedures:
            wrapped = outer.findall("entryRelationship[@typeCode='SUBJ']/observation")
        outer_is_void = _value(outer, "statusCode") == "nullified"
        for statement in wrapped or [outer]:
            stopping_point()
            remark: Remark | None
            if outer_is_void or _value(statement, "statusCode") == "nullified":
                remark = IN_ERROR
            elif of_procedures or statement.tag == "procedure":
                remark = _of_procedure(statement)
            else:
                in_concern = bool(wrapped) and outer.tag == "act"
                remark = _of_finding(statement, in_concern, earliest_care)
            ids = [*_ids(statement), *(_ids(outer) if len(wrapped) == 1 else [])]
            names = (_value(statement, path, "displayName") for path in ("value", "code"))
            yield Entry(ids, next(filter(None, names), ""), remark)


def _of_procedure(procedure: Element) -> Remark | None:
    if _is_negated(procedure) or _value(procedure, "statusCode") == "cancelled":
        return Remark("not done", _NEGATION)
    if procedure.get("moodCode") in _NOT_YET:
        return Remark("planned", _PLANNED)
    paths = ("effectiveTime/high", "effectiveTime", "effectiveTime/low")
    day = next(filter(None, (_printed(_value(procedure, path, "value")) for path in paths)), "")
    return Remark(day, re.compile(day[:4])) if day else None


def _of_finding(finding: Element, in_concern: bool, earliest_care: date | None) -> Remark | None:
    is_cancelled = _value(finding, "statusCode") == "cancelled"
    if finding.tag == "substanceAdministration":
        return Remark("not given", _NEGATION) if _is_negated(finding) or is_cancelled else None
    if finding.tag != "observation":
        return None
    if _is_negated(finding) or is_cancelled:
        return Remark("not done" if is_cancelled else "ruled out", _NEGATION)
    if finding.get("moodCode") in _NOT_YET:
        return Remark("planned", _PLANNED)
    is_problem = finding.find(f"templateId[@root='{_PROBLEM_TEMPLATE}']") is not None
    return _of_problem(finding, earliest_care) if is_problem or in_concern else None


def _of_problem(problem: Element, earliest_care: date | None) -> Remark | None:
    end = _value(problem, "effectiveTime/high", "value")
    if ended := coded_day(end):
        # What ended in this stay was treated in it.
        is_past = earliest_care and ended[0] < earliest_care
        return Remark(f"resolved {_printed(end)}", _STATED) if is_past else None
    for related in problem.iterfind("entryRelationship/observation"):
        status = _PROBLEM_STATUSES.get(_value(related, "value"))
        if status and _value(related, "code") == _PROBLEM_STATUS:
            return Remark(status, _STATED)
    return None


def _is_negated(statement: Element) -> bool:
    return statement.get("negationInd") == "true"


def _ids(statement: Element) -> list[str]:
    references = (_value(statement, path, "value") for path in _REFERENCES)
    return [reference.removeprefix("#") for reference in references if reference]


def _printed(time: str) -> str:
    """As exactly as it was written."""
    if not (found := coded_day(time)):
        return ""
    day, is_exact = found
    return day.isoformat()[: 10 if is_exact else 7 if len(time.strip()) > 4 else 4]


def _value(element: Element, path: str, attribute: str = "code") -> str:
    found = element.find(path)
    return "" if found is None else found.get(attribute, "")
