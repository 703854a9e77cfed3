"""Two conditions in a list are two conditions."""

import re

from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_CAUSED = re.compile(r"\bsecondary (?!malig)|-induced|\bin other |\bdue to\b", re.IGNORECASE)
_LINK = r"secondary|due|from|induced|related|associated|caused|2 2"


@rule(Step.ADMIT)
def a_comma_is_no_cause(sheet: Worksheet) -> None:
    """ "Cirrhosis, thrombocytopenia" has the words of thrombocytopenia due to cirrhosis."""
    for caused in sheet.accepted():
        if not _CAUSED.search(sheet.labels.title(caused.code)):
            continue
        if all(_is_listed(sheet, m) for m in caused.mentions) and (parts := _parts(sheet, caused)):
            why = "The note lists these conditions, and does not say that one caused the other."
            for part in parts:
                sheet.derive(part.code, [caused], part.mentions, why)
            sheet.overrule(caused, why)


def _is_listed(sheet: Worksheet, mention: Mention) -> bool:
    is_split = not sheet.sentences.in_one_clause(mention.words[0], mention.words[-1])
    return is_split and not sheet.find(_LINK, mention, reach=2)


def _parts(sheet: Worksheet, whole: Suggestion) -> list[Suggestion]:
    """The likeliest code that is named at each end of its words, if both ends have one."""
    words = whole.mentions[0].words
    inside = [
        s
        for s in sheet.listed()
        if s.is_inside(whole)
        if sheet.sentences.in_one_clause(s.mentions[0].words[0], s.mentions[0].words[-1])
    ]
    ends = [[s for s in inside if end in s.mentions[0].words] for end in (words[0], words[-1])]
    return [found[0] for found in ends] if all(ends) else []
