"""What a note says of an injury's circumstances, and of a problem that care brought about."""

from collections.abc import Container, Iterable, Mapping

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


def require_circumstances(
    sheet: Worksheet, circumstances: Mapping[str, tuple[Container[str], str]]
) -> None:
    """Each circumstance has its codes, and the words that must state it."""
    for circumstance, (codes, words) in circumstances.items():
        for cause in sheet.accepted(codes):
            if not sheet.find(words, cause):
                sheet.overrule(cause, f"The note does not put it down to {circumstance}.")


def overrule_lone_causes(sheet: Worksheet, external_causes: Container[str]) -> None:
    accepted = sheet.accepted()
    if all(suggestion.code in external_causes for suggestion in accepted):
        for cause in accepted:
            sheet.overrule(cause, "An external cause is never coded alone.")


def say_what_happened(
    sheet: Worksheet, pairs: Iterable[tuple[Container[str], Container[str]]]
) -> None:
    """Each pair is some vague complications, and the conditions that they may be."""
    for complications, conditions in pairs:
        for complication in sheet.accepted(complications):
            for condition in sheet.named_with(complication, conditions)[:1]:
                why = f"{complication.code} takes a second code that says what happened."
                sheet.derive(condition.code, [complication], condition.mentions, why)
