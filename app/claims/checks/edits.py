"""The Medicare Code Editor's edits: age, sex, and what may be the principal diagnosis."""

from collections.abc import Iterator

from notecoder.claims.checks.reply import Finding, error, warning
from notecoder.coding.encounter import Encounter
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.facts import EXTERNAL_CAUSE

_AGES = {
    "newborn_only": "newborns, under 1 year old",
    "pediatric_only": "children, up to 17 years old",
    "maternity_only": "mothers, 12 to 55 years old",
    "childbearing_only": "mothers, 9 to 64 years old",
    "adult_only": "adults, from 15 years old",
}


def age_and_sex(knowledge: Knowledge, codes: list[str], encounter: Encounter) -> Iterator[Finding]:
    edits, labels = knowledge.edits, knowledge.labels
    wrong_age, wrong_sex = edits.wrong_age(encounter.age), edits.wrong_sex(encounter.sex)
    for code in codes:
        label, named = labels.index[code], f"{code} ({labels.title(code)})"
        if wrong_age[label]:
            ages = " and ".join(who for edit, who in _AGES.items() if edits.listed(edit)[label])
            yield error("age", [code], f"{named} is for {ages}.")
        if wrong_sex[label]:
            sex = "female" if encounter.sex == "male" else "male"
            yield error("sex", [code], f"{named} is for {sex} patients.")


def principal(
    knowledge: Knowledge, code: str, has_second: bool, encounter: Encounter
) -> Iterator[Finding]:
    label, edits = knowledge.labels.index[code], knowledge.edits
    named = f"{code} ({knowledge.labels.title(code)})"
    is_inpatient = encounter.setting == "inpatient"
    if knowledge.facts.role[label] == EXTERNAL_CAUSE:
        message = f"{named} is an external cause. The injury or illness comes first."
        yield error("external_cause_principal", [code], message)
    elif edits.listed("principal_manifestation")[label]:
        message = f"{named} is a manifestation. Its underlying disease comes first."
        yield error("manifestation_principal", [code], message)
    elif is_inpatient and edits.listed("principal_unacceptable")[label]:
        if not (has_second and code in knowledge.system.billing.tables.lead_with_second):
            message = f"{named} is not accepted as an inpatient's principal diagnosis."
            yield error("unacceptable_principal", [code], message)
    elif is_inpatient and edits.listed("principal_questionable_admit")[label]:
        yield warning("unacceptable_principal", [code], f"{named} seldom justifies an admission.")
