"""A second condition inside another's phrase, which the ranker takes for a part of the first."""

from notecoder.code_systems.icd9cm.code_sets import CodeSet, code_set
from notecoder.code_systems.icd9cm.notation import category
from notecoder.code_systems.icd9cm.rules.tables import by_codes
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_DISEASES = CodeSet("001-629 680-759")
_CODED_OTHERWISE = CodeSet("041 079 401 480-486")
_TYPED_FAILURES = CodeSet("428.2-428.4")
_WITHDRAWALS = by_codes({"303 305.0": "291.81", "304": "292.0"})
_LEAST_CHANCE = 0.02


@rule(Step.LINK)
def stated_cause_is_coded(sheet: Worksheet) -> None:
    for effect in sheet.accepted(_DISEASES):
        blamed = {w for m in effect.current for w in m.attributes.cause or ()}
        for cause in sheet.named_with(effect, _DISEASES) if blamed else []:
            mention = cause.mentions[0]
            if cause.score < _LEAST_CHANCE or not blamed.issuperset(mention.words):
                continue
            others = (m for s in sheet.accepted() if s is not effect for m in s.mentions)
            is_own = cause.code not in _CODED_OTHERWISE
            is_own &= not sheet.accepted(code_set(category(cause.code)))
            if is_own and cause.is_inside(effect) and not any(map(mention.overlaps, others)):
                why = f"The stated cause of {effect.code} is coded too."
                sheet.derive(cause.code, [effect], cause.mentions, why)
            break


@rule(Step.LINK)
def congestive_heart_failure(sheet: Worksheet) -> None:
    for failure in sheet.accepted(_TYPED_FAILURES)[:1]:
        if said := sheet.find("congestive", failure, reach=1):
            why = "Congestive failure is coded beside the type of failure."
            sheet.derive("428.0", [failure], [said], why)


@rule(Step.LINK)
def withdrawal(sheet: Worksheet) -> None:
    for uses, code in _WITHDRAWALS:
        for use in sheet.accepted(uses)[:1]:
            said = sheet.find(r"(?:with|in) (?:\w+ )?withdrawal", use, reach=4)
            if said and not sheet.accepted(code_set(category(code))):
                sheet.derive(code, [use], [said], "Withdrawal is coded beside the dependence.")
