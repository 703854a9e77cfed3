"""Procedures: which are not coded, and which call for a second code."""

from notecoder.code_systems.icd9cm.code_sets import STATUSES, CodeSet, code_set
from notecoder.code_systems.icd9cm.notation import kind_of
from notecoder.code_systems.icd9cm.rules.tables import code_pairs, read_table
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.assertion import HISTORICAL
from notecoder.text.sections import SECTION

_TABLE = read_table("procedures")
_APPROACHES = code_pairs(_TABLE["approaches"])
_PAST_SECTIONS = (SECTION["past_history"], SECTION["surgical_history"])
_VENTILATION = CodeSet("96.7")
_DAYS = "one two three four five six seven eight nine ten eleven twelve".split()
_DURATION = rf"for (?:\w+ ){{0,3}}?(?P<count>\d{{1,3}}|{'|'.join(_DAYS)}) (?P<unit>hour|day|week)s?"
_HOURS = {"hour": 1, "day": 24, "week": 168}


def earlier_procedures(sheet: Worksheet) -> None:
    """Those in the past history, and those that only name a device or a stoma that is in place."""
    statuses = {word for s in sheet.accepted(STATUSES) for m in s.mentions for word in m.words}
    for procedure in list(sheet.suggestions.values()):
        mentions = procedure.mentions
        if mentions[0].exactness < 0.8 or kind_of(procedure.code) != "procedure":
            continue
        in_history = all(sheet.note.section[m.words[0]] in _PAST_SECTIONS for m in mentions)
        is_status = all(statuses.issuperset(mention.words) for mention in mentions)
        # "Status post" may mean this stay, so there a confident ranker is believed.
        if (in_history and mentions[0].flags & HISTORICAL) or (is_status and procedure.score < 0.6):
            sheet.put_aside(procedure, "historical")


def approach_is_not_coded(sheet: Worksheet) -> None:
    if sheet.accepted({"V64.41"}):
        for laparoscopic, opened in _TABLE["converted"].items():
            for begun in sheet.accepted({laparoscopic}):
                sheet.recode(begun, opened, "An operation converted to open is coded as open.")
    for approaches, operations in _APPROACHES:
        for approach in sheet.accepted(approaches):
            if operation := sheet.accepted(operations):
                sheet.overrule(approach, f"It is part of {operation[0].code}, and not coded apart.")


def hours_of_ventilation(sheet: Worksheet) -> None:
    forms = sheet.accepted(_VENTILATION)
    if not forms:
        return
    code, rule = forms[0].code, "Ventilation takes one code, by whether it reached 96 hours."
    for found, mention in sheet.find_all(_DURATION, forms[0]):
        count = _DAYS.index(found["count"]) + 1 if found["count"] in _DAYS else int(found["count"])
        code = "96.72" if count * _HOURS[found["unit"]] >= 96 else "96.71"
        sheet.add(code, forms[0].score, [forms[0].mentions[0], mention], rule)
    for form in sheet.accepted(_VENTILATION):
        if form.code != code:
            sheet.overrule(form, rule)


def code_also(sheet: Worksheet) -> None:
    """Counts of vessels or vertebrae are not read from the note, so these are offered only."""
    for procedure in sheet.accepted(sheet.tables.code_also):
        for code, share in sheet.tables.code_also[procedure.code].items():
            if not sheet.accepted(code_set(code[:-1])):
                rule = f'{procedure.code} has a "code also" note, and most often takes this code.'
                sheet.add(code, procedure.score * share * sheet.threshold, procedure.mentions, rule)
