"""A device, graft or stoma takes its status code, unless this stay put it there."""

from notecoder.code_systems.icd9cm.rules.tables import by_codes
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

# Procedures, and the status that they leave.
_LEAVES = by_codes(
    {
        "00.66 36.06 36.07": "V45.82", "31.1 31.2": "V44.0", "35.22 35.24": "V43.3",
        "35.21 35.23": "V42.2", "36.1": "V45.81", "37.8": "V45.01", "37.94": "V45.02",
        "43.1": "V44.1", "44.31 44.38 44.39 44.95": "V45.86", "46.1": "V44.3", "46.2": "V44.2",
        "50.5": "V42.7", "55.6": "V42.0", "81.51 81.52": "V43.64", "81.54": "V43.65",
        "84.15": "V49.75", "84.17": "V49.76",
    }
)  # fmt: skip
_IN_PLACE = r"has an?|in (?:place|situ)|(?:functioning|working) (?:well|normally)"
_CLOSURES = {"46.51": "V55.2", "46.52": "V55.3"}
_LONGEST_STAY_WEEKS = 8


@rule(Step.ADMIT)
def status_not_procedure(sheet: Worksheet) -> None:
    for procedures, status in _LEAVES:
        for procedure in sheet.accepted(procedures):
            if all(_is_in_place(sheet, mention) for mention in procedure.mentions):
                why = "What was put in earlier takes a status code, and not the procedure's."
                sheet.derive(status, [procedure], procedure.mentions, why)
                sheet.put_aside(procedure, "historical")


def _is_in_place(sheet: Worksheet, mention: Mention) -> bool:
    is_old = (sheet.weeks_since(mention) or 0) > _LONGEST_STAY_WEEKS
    return is_old or bool(sheet.find(_IN_PLACE, mention, reach=2))


@rule(Step.PRUNE)
def procedure_not_status(sheet: Worksheet) -> None:
    for procedures, code in _LEAVES:
        for procedure in sheet.accepted(procedures)[:1]:
            for status in sheet.accepted({code}):
                is_same = any(m.overlaps(n) for m in status.mentions for n in procedure.current)
                if is_same and procedure.score > status.score and not status.is_past:
                    sheet.overrule(status, f"This stay's {procedure.code} says it already.")


@rule(Step.LINK)
def closure_of_stoma(sheet: Worksheet) -> None:
    for closure in sheet.accepted(_CLOSURES):
        why = "A stay to close a stoma takes the code for attention to it."
        sheet.derive(_CLOSURES[closure.code], [closure], closure.mentions, why)
