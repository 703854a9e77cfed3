"""Leaves out what ended before the stay, which problem lists go on carrying."""

import datetime
import re

from notecoder.claims.stay.printed import days_in
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.precision import ANY_RULE
from notecoder.coding.conventions.rule import Rule, Step
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.documents.dates import is_dated_before
from notecoder.text.note import Note
from notecoder.text.sections import SECTION

# An illness that began this long before the admission may be what led to it.
_RECENT = datetime.timedelta(14)
_WEEKS_OVER = 4
_OVER = re.compile(r"resolved|inactive|completed|treated|recovered|cleared", re.IGNORECASE)
_GOES_ON = re.compile(r"since|ongoing|persist|still|active\b(?<!inactive)", re.IGNORECASE)
_REST_OF_ITEM = re.compile(r"(?:[^\n;.]|\.(?=\d)){0,80}")


def earlier_problems(note: Note, admitted: datetime.date | None) -> Rule:
    def is_over(sheet: Worksheet, mention: Mention, is_procedure: bool) -> bool:
        start = int(note.ends[mention.words[-1]])
        rest = "".join(_REST_OF_ITEM.findall(note.text[start : start + 80])[:1])
        if _GOES_ON.search(rest):
            return False
        if admitted and (days := list(days_in(rest))):
            return admitted - max(days) > (
                datetime.timedelta(3) if is_procedure or _OVER.search(rest) else _RECENT
            )
        if admitted and is_dated_before(rest, admitted - _RECENT * (not _OVER.search(rest))):
            return True
        is_history = mention.is_past and mention.section != SECTION["discharge_diagnoses"]
        return is_history or (sheet.weeks_since(mention) or 0) >= _WEEKS_OVER

    def drop_ended(sheet: Worksheet) -> None:
        for problem in sheet.accepted():
            is_procedure = sheet.knowledge.kind_of(problem.code) == "procedure"
            can_end = is_procedure or problem.code in sheet.knowledge.system.course.passing
            if can_end and all(is_over(sheet, m, is_procedure) for m in problem.mentions):
                sheet.overrule(problem, "It was over before this stay.")

    return Rule(ANY_RULE, Step.ADMIT, drop_ended, {"overrules": 0.9})
