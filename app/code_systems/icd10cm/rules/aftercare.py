"""Planned care during healing: Z47 or Z48 after an operation, and no Z code after an injury."""

from notecoder.code_systems.icd10cm.code_sets import INJURIES, CodeSet
from notecoder.code_systems.icd10cm.rules.siblings import only
from notecoder.code_systems.icd10cm.rules.whole_visit import every_sentence
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_OF_AN_OPERATION = CodeSet("Z47.1 Z47.8 Z48.2 Z48.3 Z48.8")
_NOT_FOR_INJURIES = CodeSet("Z47.89 Z48.0 Z48.8 Z09")
_COMPLICATIONS = CodeSet("T81-T87 L76 K91 O86 O90")
_POSTOPERATIVE_VISIT = (
    r"(?:postoperative|post op|post surgical) (?:visit|check|follow ?up|appointment)|aftercare"
    r"|(?:[1-9]|1[0-2]|two|three|four|six) weeks? (?:status post|postoperative|out from)"
)
# The first operation that fits gives the code.
_AFTER = {
    r"(?:hip|knee|shoulder|joint) (?:replacement|arthroplasty)|hemiarthroplasty": "Z47.1",
    r"amputation": "Z47.81",
    r"arthroscop\w+|meniscectomy|(?:acl|ligament) reconstruction|cuff repair|bunionectomy"
    r"|(?:spinal|lumbar|cervical) fusion|osteotomy": "Z47.89",
    r"cataract|vitrectomy|tympanoplasty|trabeculectomy": "Z48.810",
    r"craniotomy|carpal tunnel release": "Z48.811",
    r"(?:heart|artery|coronary) bypass|cabg|valve (?:replacement|repair)|endarterectomy": "Z48.812",
    r"thoracotomy|septoplasty|sinus surgery|pneumonectomy": "Z48.813",
    r"(?:append|cholecyst|col|hemicol|gastr|hemorrhoid)ectomy|hernia repair|fundoplication"
    r"|lap chole|bowel resection": "Z48.815",
    r"(?:hyster|nephr|prostat|oophor|salping|myom|vas)ectomy|turp": "Z48.816",
    r"skin graft|mohs|(?:cyst|lipoma) excision": "Z48.817",
}
_JOINTS = {"hip": "Z96.649", "knee": "Z96.659", "shoulder": "Z96.619"}


@rule(Step.LINK)
def aftercare_of_operation(sheet: Worksheet) -> None:
    if not sheet.is_outpatient or sheet.accepted(_COMPLICATIONS) or sheet.accepted(INJURIES):
        return
    about: list[Mention] = every_sentence(sheet)[:4] + sheet.mentions_of(_OF_AN_OPERATION)
    if not (visit := sheet.find(_POSTOPERATIVE_VISIT, *about)):
        return
    for words, code in _AFTER.items():
        if (said := sheet.find(words, visit, *about)) and not sheet.accepted({"Z48.3"}):
            why = "Routine care after an operation takes an aftercare code."
            sheet.derive(code, [], [visit, said], why)
            only(sheet, code, sheet.accepted(_OF_AN_OPERATION), why)
            return


@rule(Step.ACCOMPANY)
def joint_in_aftercare(sheet: Worksheet) -> None:
    for care in sheet.accepted({"Z47.1"}):
        for joint, code in _JOINTS.items():
            if said := [m for _, m in sheet.search(joint, care, *sheet.mentions_of({code}))]:
                sheet.derive(code, [care], said, "Z47.1 takes the joint's own code.")


@rule(Step.CHECK)
def injury_takes_no_aftercare_code(sheet: Worksheet) -> None:
    for injury in [s for s in sheet.accepted(INJURIES) if s.code[7:] not in "ABCS"][:1]:
        for care in sheet.accepted(_NOT_FOR_INJURIES):
            sheet.overrule(care, f"The seventh character of {injury.code} says this.")
