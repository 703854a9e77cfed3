"""Complications of care. Coming after a procedure is not enough: the note must tie them to it."""

from notecoder.code_systems.icd9cm.code_sets import CodeSet
from notecoder.code_systems.icd9cm.rules.tables import by_codes, code_pairs
from notecoder.coding.conventions.harms import (
    ANY_LINK_TO_CARE,
    IN_SURGERY,
    link_to_care,
    say_what_happened,
)
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_OF_A_BODY_SYSTEM = CodeSet("997.0-997.5 997.9")
# A condition, the complication's code, and whether that replaces the condition's own.
_AFTER_CARE = by_codes(
    {
        "512.8": ("512.1", True),
        "415.19": ("415.11", True),
        "458.9": ("458.29", True),
        "560.1": ("997.49", False),
        "427.3 427.5": ("997.1", False),
        "486 518.0": ("997.39", False),
        "584 788.2": ("997.5", False),
        "434": ("997.02", False),
    }
)
_ORGAN_INJURIES = CodeSet("861-868 900-904")
# A vague complication, and the conditions that say what happened.
_WHAT_HAPPENED = code_pairs(
    {
        "996.64": "599.0 595.0 590.1",
        "996.62 999.31 999.32": "790.7",
        "997.02": "434",
        "997.1": "410 427",
        "997.2": "451 453",
        "997.39": "486 507.0 518.0",
        "997.49": "560",
        "997.5": "584 788.2",
        "998.59": "682 567.22",
    }
)


@rule(Step.LINK)
def complication_needs_link(sheet: Worksheet) -> None:
    for complication in sheet.accepted(_OF_A_BODY_SYSTEM):
        if not sheet.find(ANY_LINK_TO_CARE, complication):
            sheet.overrule(complication, "The note does not tie this problem to the care.")


@rule(Step.LINK)
def caused_by_care(sheet: Worksheet) -> None:
    for conditions, (code, replaces) in _AFTER_CARE:
        for condition in sheet.named(conditions)[:1]:
            if not (link := link_to_care(sheet, condition)):
                continue
            why = "The note ties this problem to the care."
            sheet.derive(code, [], [condition.mentions[0], link], why)
            if replaces:
                sheet.put_aside(condition, "combined")
            else:
                sheet.derive(condition.code, [], condition.mentions, None)


@rule(Step.SHARPEN)
def injury_in_surgery(sheet: Worksheet) -> None:
    for injury in sheet.accepted(_ORGAN_INJURIES):
        if sheet.find(IN_SURGERY, injury, reach=6):
            sheet.replace([injury], "998.2", "A cut made by accident in surgery is not an injury.")


@rule(Step.LINK)
def nature_of_complication(sheet: Worksheet) -> None:
    say_what_happened(sheet, _WHAT_HAPPENED)
