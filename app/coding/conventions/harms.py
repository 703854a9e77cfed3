"""What a note says of an injury's circumstances, and of a problem that care brought about."""

from notecoder.coding.conventions.durations import DURATION, hours_in
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

UNCONSCIOUS = r"los[st] (?:of )?consciousness|unconscious\w*|knocked out"
TERRORISM = r"(?:bio)?terror\w*"
WAR = r"war(?:fare|time)?|combat|military|battle\w*|deploy\w+|soldier|enemy|insurrection"
_CARE = (
    r"surgery|procedure|operation|\w+(?:ectomy|plasty|centesis|scopy)|biopsy|placement|insertion"
    r"|catheterization"
)
_CALLED_COMPLICATION = (
    r"iatrogenic|(?:postoperative|surgical) complication"
    rf"|(?:complicating|complication of) (?:\w+ ){{0,3}}(?:{_CARE})"
)
ANY_LINK_TO_CARE = (
    r"post ?op\w*|postprocedur\w+|postsurg\w+|complicat\w+|(?:due|secondary) to|caused by"
    r"|iatrogenic|intraoperative\w*|inadvertent\w*|result\w*"
)
IN_SURGERY = rf"iatrogenic|intraoperative\w*|during (?:\w+ ){{0,3}}(?:{_CARE}|dissection)"


def link_to_care(sheet: Worksheet, condition: Suggestion) -> Mention | None:
    return sheet.find_cause(_CARE, condition) or sheet.find(_CALLED_COMPLICATION, condition)


def hours_unconscious(sheet: Worksheet, lost: Mention) -> float | None:
    spans = sheet.search(rf"{DURATION}(?! ago)|brief\w*|momentar\w+|seconds", lost, reach=5)
    return next((hours_in(found[0]) or 0 for found, _ in spans), None)
