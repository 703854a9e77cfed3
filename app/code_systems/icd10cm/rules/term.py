"""A pregnancy is past its term only where the note says so."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_LATE = CodeSet("O48")
_SAID = r"post ?(?:term|dates?|mature)|late term|prolonged|overdue|past \w* ?due|4[0-4](?:w\w*)?"


@rule(Step.ADMIT)
def term_is_not_post_term(sheet: Worksheet) -> None:
    for late in sheet.accepted(_LATE):
        if not sheet.find(_SAID, late, any_status=True):
            sheet.overrule(late, "The note does not say that the pregnancy is past its term.")
