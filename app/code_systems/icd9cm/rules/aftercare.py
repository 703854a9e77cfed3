"""Planned care during healing takes its own code, without the injury's."""

from notecoder.code_systems.icd9cm.code_sets import EXTERNAL_CAUSES, INJURIES, CodeSet
from notecoder.code_systems.icd9cm.rules.tables import by_codes
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_AFTERCARE = CodeSet("V54.1 V54.2 V58.43 V58.32")
_FRACTURES = by_codes(
    {
        "812": "V54.11", "813": "V54.12", "820": "V54.13", "821": "V54.15", "822-824": "V54.16",
        "805": "V54.17", "733.13": "V54.27", "733.14": "V54.23",
        "807 808 810 811 814-816 825 826": "V54.19",
    }
)  # fmt: skip
_HEALING = r"healing|aftercare|cast (?:\w+ )?remov\w+"
_JOINT_STATUSES = CodeSet("V43.6")


@rule(Step.SHARPEN)
def healing_fracture(sheet: Worksheet) -> None:
    for fractures, code in _FRACTURES:
        for fracture in sheet.accepted(fractures):
            if sheet.is_outpatient and sheet.find(_HEALING, fracture, reach=8):
                sheet.replace([fracture], code, "A fracture that is healing takes aftercare.")


@rule(Step.LINK)
def aftercare_without_injury(sheet: Worksheet) -> None:
    for care in sheet.accepted(_AFTERCARE)[:1]:
        for injury in sheet.accepted(INJURIES) + sheet.accepted(EXTERNAL_CAUSES):
            # Stitches may come out of one wound while another is treated.
            if care.code != "V58.32" or care.shares_sentence(injury):
                why = f"Care during healing takes {care.code}, without the injury."
                sheet.overrule(injury, why)


@rule(Step.LINK)
def joint_in_aftercare(sheet: Worksheet) -> None:
    for care in sheet.accepted({"V54.81"}):
        for joint in sheet.named(_JOINT_STATUSES)[:1]:
            sheet.derive(joint.code, [care], joint.mentions, "V54.81 takes the joint's own code.")
