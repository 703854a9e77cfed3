"""Complications of care. Coming after a procedure is not enough: the note must tie them to it."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.code_systems.icd10cm.rules.tables import by_codes, code_pairs
from notecoder.coding.conventions.harms import (
    ANY_LINK_TO_CARE,
    IN_SURGERY,
    link_to_care,
    say_what_happened,
)
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_OF_A_BODY_SYSTEM = CodeSet("G97.8 I97.1 I97.8 J95.82 J95.89 K91.89 N99.0 N99.89 T81.89 T81.9")
# A condition, the complication's code, and whether that replaces the condition's own.
_AFTER_CARE = by_codes(
    {
        "J93.8 J93.9": ("J95.811", True),
        "J96.0": ("J95.821", True),
        "I95.9": ("I95.81", True),
        "K56.60": ("K91.30", True),
        "K56.7": ("K91.89", False),
        "I48": ("I97.191", False),
        "J18 J98.11": ("J95.89", False),
        "N17": ("N99.0", False),
        "R33": ("N99.89", False),
    }
)
# The organ that was cut, and its code for that in an operation on its own system, or another.
_CUT_IN_SURGERY = by_codes(
    {
        "S36.0": ("D78.11", "D78.12", "07"),
        "S36.1-S36.9": ("K91.71", "K91.72", "0D 0F"),
        "S37": ("N99.71", "N99.72", "0T 0U 0V"),
        "S27": ("J95.71", "J95.72", "0B"),
        "S15 S25 S26 S35": ("I97.51", "I97.52", "02 03 04 05 06"),
    }
)
# A vague complication, and the conditions that say what happened.
_WHAT_HAPPENED = code_pairs(
    {
        "T83.51": "N39.0 N30.0 N10",
        "T80.21 T82.7": "R78.81",
        "I97.19 I97.89": "I48 I47",
        "I97.82": "I63",
        "J95.89": "J18 J69.0 J98.11",
        "K91.89": "K56.7 K85",
        "N99.0": "N17",
        "N99.89": "R33",
        "T81.4": "L03 K65.1",
        "T86.19": "N17",
    }
)
# A complication, and the status that is only for the same device when it works.
_WHEN_WORKING = code_pairs(
    {
        "T84.0 T84.5": "Z96.6",
        "T82.11 T82.12 T82.19": "Z95.0 Z95.810",
        "T82.0 T82.6": "Z95.2-Z95.4",
        "T85.0": "Z98.2",
        "T85.4": "Z98.82",
        "T86.1": "Z94.0",
        "T86.2": "Z94.1",
        "T86.4": "Z94.4",
        "T86.81": "Z94.2",
        "K94.0": "Z93.3",
        "K94.1": "Z93.2",
        "K94.2": "Z93.1",
        "J95.0": "Z93.0",
    }
)
# An infection, the device that it may be blamed on, and the code that then leads it.
_FROM_DEVICE = [
    (CodeSet("N39.0 N30.0 N30.9"), r"suprapubic", "T83.510A"),
    (CodeSet("N39.0 N10"), r"nephrostomy", "T83.512A"),
    (CodeSet("N39.0 N30.0 N30.9 N10"), r"foley|catheter", "T83.511A"),
    (CodeSet("R78.81 A40 A41"), r"picc|central (?:venous )?(?:line|catheter)|port", "T80.211A"),
    (CodeSet("K65"), r"(?:dialysis|pd) catheter", "T85.71XA"),
]
_CARE_AS_CAUSE = CodeSet("Y83 Y84")
_OF_SURGERY = CodeSet(
    "T81.3 T81.4 T81.83 K91.89 L76.2 L76.3 K91.84 K91.87 M96.83 M96.84 N99.82 N99.84"
)
# The first that fits: a complication, any words that it needs beside it, and the kind of care.
_CAUSES = [
    (CodeSet("K52.0 K62.7 J70.0 J70.1 L58 N30.4"), "", "Y84.2"),
    (CodeSet("T83.0 T83.51"), r"catheterization|insertion", "Y84.6"),
    (CodeSet("G97.0 G97.1"), "", "Y84.4"),
    (CodeSet("T80.21"), r"(?:hemo)?dialysis", "Y84.1"),
    (CodeSet("J95.811"), r"biopsy", "Y84.8"),
    (CodeSet("T82.3 T82.5 T82.7 T82.8"), r"fistula|graft", "Y83.2"),
    (CodeSet("T82.0-T82.2 T82.6 T82.855 T84 T85.0-T85.4"), "", "Y83.1"),
    (CodeSet("I97.190"), r"bypass|cabg", "Y83.2"),
    (CodeSet("T87.3-T87.9"), "", "Y83.5"),
    (_OF_SURGERY, r"anastomo\w+|bypass", "Y83.2"),
    (_OF_SURGERY, r"\w+ectomy", "Y83.6"),
    (_OF_SURGERY, r"surgery|operation|repair", "Y83.8"),
]


@rule(Step.LINK)
def complication_needs_link(sheet: Worksheet) -> None:
    for complication in sheet.accepted(_OF_A_BODY_SYSTEM):
        if not sheet.find(f"{ANY_LINK_TO_CARE}|surgical", complication):
            sheet.overrule(complication, "The note does not tie this problem to the care.")


@rule(Step.LINK)
def caused_by_care(sheet: Worksheet) -> None:
    for conditions, (code, replaces) in _AFTER_CARE:
        for condition in sheet.named(conditions)[:1]:
            if not condition.current or not (link := link_to_care(sheet, condition)):
                continue
            why = "The note ties this problem to the care."
            on_heart = code == "I97.191" and any(s.code[:2] == "02" for s in sheet.accepted())
            sheet.derive("I97.190" if on_heart else code, [], [condition.mentions[0], link], why)
            if replaces:
                sheet.put_aside(condition, "combined")
            else:
                sheet.derive(condition.code, [], condition.mentions, None)


@rule(Step.LINK)
def infection_from_device(sheet: Worksheet) -> None:
    for infections, device, code in _FROM_DEVICE:
        for infection in sheet.accepted(infections)[:1]:
            if said := sheet.find_cause(device, infection):
                sheet.derive(code, [infection], [said], "The note blames the device for it.")
                return


@rule(Step.SHARPEN)
def injury_in_surgery(sheet: Worksheet) -> None:
    for injuries, (own_system, other_system, systems) in _CUT_IN_SURGERY:
        for injury in sheet.accepted(injuries):
            if not sheet.find(IN_SURGERY, injury, reach=6):
                continue
            # The repair of the cut is no clue to what the operation was for.
            operations = [
                s.code for s in sheet.accepted() if s.code[0] in "01" and s.code[2] != "Q"
            ]
            is_own = not operations or operations[0][:2] in systems.split()
            why = "A cut made by accident in surgery is not an injury."
            sheet.replace([injury], own_system if is_own else other_system, why)


@rule(Step.LINK)
def nature_of_complication(sheet: Worksheet) -> None:
    say_what_happened(sheet, _WHAT_HAPPENED)


@rule(Step.ACCOMPANY)
def care_behind_complication(sheet: Worksheet) -> None:
    if sheet.accepted(_CARE_AS_CAUSE):
        return
    for complications, words, code in _CAUSES:
        for complication in sheet.accepted(complications):
            if said := (sheet.find(words, complication) if words else complication.mentions[0]):
                why = "A complication takes a code for the kind of care that led to it."
                sheet.derive(code, [complication], [said], why)
                return


@rule(Step.PRUNE)
def no_status_beside_its_complication(sheet: Worksheet) -> None:
    for complications, statuses in _WHEN_WORKING:
        for complication in sheet.accepted(complications)[:1]:
            for status in sheet.accepted(statuses):
                # The other hip or knee may be sound.
                if status.code[:5] != "Z96.6" or status.shares_sentence(complication):
                    sheet.overrule(status, f"{complication.code} says that it is there.")
