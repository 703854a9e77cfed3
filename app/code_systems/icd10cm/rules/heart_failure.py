"""Heart failure: its type and its acuity."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.coding.conventions.forms import forms_of, is_called, places, settle
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

HEART_FAILURE = CodeSet("I50")
_LEFT, _RIGHT = CodeSet("I50.1-I50.4 I50.9"), CodeSet("I50.810-I50.813")
_COMBINED = CodeSet("I11.0 I13.0 I13.2")
_OWN = CodeSet("I10-I13 I50 I51")
_SYSTOLIC = (
    r"systolic(?! (?:murmur|blood|pressure|ejection|function)\b)"
    r"|(?:with|w) (?:\w+ )?(?:reduced|depressed) (?:\w+ ){0,2}(?:ejection fraction|ef)"
)
_DIASTOLIC = (
    r"diastolic(?! (?:murmur|blood|pressure|function)\b)"
    r"|(?:with|w) (?:a )?(?:preserved|normal|recovered|improved) (?:\w+ ){0,2}"
    r"(?:ejection fraction|ef)|hf(?:rec|imp)ef"
)
_BOTH = r"acute (?:on|and|upon) chronic"
_WORSE = r"acute(?:ly)?|decompensat\w+|exacerbat\w+"
_WHY = "Heart failure takes one code for its type and acuity."


@rule(Step.SHARPEN)
def type_of_heart_failure(sheet: Worksheet) -> None:
    combined = sheet.accepted(_COMBINED)
    if forms := forms_of(sheet, _LEFT):
        mentions = places(forms + sheet.named(_LEFT))
        code = _code_for(sheet, mentions)
        if code != "I50.9" or forms[0].code != "I50.1":
            settle(sheet, forms, [code], _WHY)
    elif combined and not sheet.accepted(HEART_FAILURE):
        about = combined + sheet.named(HEART_FAILURE)
        if said := [m for _, m in sheet.search("(?:heart|cardiac) failure", *about)]:
            why = f"{combined[0].code} takes a second code for the heart failure."
            sheet.derive(_code_for(sheet, said), combined[:1], said, why)
    if forms := forms_of(sheet, _RIGHT):
        settle(sheet, forms, [f"I50.81{_acuity(sheet, places(forms))}"], _WHY)


def _code_for(sheet: Worksheet, mentions: list[Mention]) -> str:
    systolic, diastolic = (is_called(sheet, w, mentions, _OWN) for w in (_SYSTOLIC, _DIASTOLIC))
    if not systolic and not diastolic:
        systolic, diastolic = (
            bool(sheet.find(f"{word} dysfunction", *mentions, reach=10))
            for word in ("systolic", "diastolic")
        )
    if (systolic and diastolic) or sheet.find("combined", *mentions, reach=2):
        return f"I50.4{_acuity(sheet, mentions)}"
    if systolic or diastolic:
        return f"I50.{2 if systolic else 3}{_acuity(sheet, mentions)}"
    return "I50.9"


def _acuity(sheet: Worksheet, mentions: list[Mention]) -> int:
    """An exacerbation of chronic failure is acute on chronic."""
    if is_called(sheet, _BOTH, mentions, _OWN):
        return 3
    return is_called(sheet, _WORSE, mentions, _OWN) + 2 * is_called(
        sheet, "chronic", mentions, _OWN
    )
