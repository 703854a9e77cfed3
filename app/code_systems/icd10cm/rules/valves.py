"""Disease of several valves is classed as rheumatic, unless the note gives another origin."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_VALVES = {
    "mitral": CodeSet("I05 I34.0 I34.2"),
    "aortic": CodeSet("I06 I35.0-I35.2"),
    "tricuspid": CodeSet("I07 I36.0-I36.2"),
}
_SEVERAL, _ANY = CodeSet("I08"), CodeSet("I05-I08 I34-I36")
_TOGETHER = {
    ("mitral", "aortic"): "I08.0",
    ("mitral", "tricuspid"): "I08.1",
    ("aortic", "tricuspid"): "I08.2",
    ("mitral", "aortic", "tricuspid"): "I08.3",
}
_OTHER_ORIGIN = (
    r"nonrheumatic|degenerative|calcific|senile|functional|myxomatous|bicuspid|congenital"
    r"|prolapse|endocarditis|ischemic"
)
_NONRHEUMATIC = {
    r"mitral (?:valve )?(?:regurgitation|insufficiency)": "I34.0",
    r"mitral (?:valve )?stenosis": "I34.2",
    r"aortic (?:valve )?stenosis": "I35.0",
    r"aortic (?:valve )?(?:regurgitation|insufficiency)": "I35.1",
    r"tricuspid (?:valve )?(?:regurgitation|insufficiency)": "I36.1",
}


@rule(Step.COMBINE)
def several_valves(sheet: Worksheet) -> None:
    if not (forms := sheet.accepted(_ANY)):
        return
    joint = sheet.accepted(_SEVERAL)
    if sheet.find(_OTHER_ORIGIN, *forms, reach=6):
        why = "Valve disease of another stated origin is coded valve by valve."
        for several in [] if sheet.find("rheumatic", *forms) else joint:
            for words, code in _NONRHEUMATIC.items():
                if said := sheet.find(words, several):
                    sheet.derive(code, [several], [said], why)
                    sheet.overrule(several, why)
        return
    parts = {valve: found for valve, codes in _VALVES.items() if (found := sheet.accepted(codes))}
    held = {v for valves, code in _TOGETHER.items() if sheet.accepted({code}) for v in valves}
    if together := _TOGETHER.get(tuple(v for v in _VALVES if v in parts or v in held)):
        why = "Disease of several valves takes one code."
        sheet.replace([s for found in parts.values() for s in found] + joint, together, why)
