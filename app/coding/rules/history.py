"""What is over: personal history, status, aftercare and late effects."""

from app.codes.icd9 import EXTERNAL_CAUSES, INJURIES, CodeSet, kind_of
from app.coding.rules.tables import read_table
from app.coding.sheet import Sheet, Suggestion
from app.text.assertion import HISTORICAL
from app.text.sections import SECTION

_TABLE = read_table("history")
_PERSONAL = [(CodeSet(disease), code) for disease, code in _TABLE["personal"].items()]
_STATUS = CodeSet("V42-V46 V58.6")
_STROKES, _STROKE_EFFECTS = CodeSet("430-434 436 V12.54"), CodeSet("438")
_AFTERCARE = CodeSet("V54.1 V54.2 V58.43")
_UNDER_TREATMENT = (
    r"(?:on|receiving|undergoing|currently|continues|cycle \d of) (?:\w+ ){0,2}"
    r"(?:chemotherapy|radiation|tamoxifen|anastrozole|letrozole|arimidex|lupron|leuprolide)"
    r"|recurren(?:t|ce)"
)
_LASTING = r"residual|late effects?|sequelae?|(?:from|due to|secondary to|after|following) (?:\w+ )?(?:old|prior|previous|remote|childhood)"
_LONG_AGO = r"(?:years?|months) (?:ago|earlier)|last year|in (?:19|20)\d\d"


def _is_past(suggestion: Suggestion) -> bool:
    return all(mention.flags & HISTORICAL for mention in suggestion.mentions)


def personal_history(sheet: Sheet) -> None:
    """A disease is either current or history. Cancer still under treatment is current."""
    accepted = sheet.accepted()
    for diseases, history in _PERSONAL:
        for disease in (s for s in accepted if s.code in diseases):
            past = sheet.accepted({history})
            if past and _is_past(disease) and not sheet.find(_UNDER_TREATMENT, disease):
                sheet.add(
                    history,
                    disease.score,
                    disease.mentions,
                    "A disease that is over takes a history code.",
                )
                sheet.put_aside(disease, "historical")
            elif past and history.startswith("V10"):
                sheet.overrule(
                    past[0], "A cancer that is present or being treated is coded as current."
                )


def earlier_procedures(sheet: Sheet) -> None:
    """ "Status post" alone may mean this stay, so the ranker decides those."""
    past_sections = (SECTION["past_history"], SECTION["surgical_history"])
    statuses = {word for s in sheet.accepted(_STATUS) for m in s.mentions for word in m.words}
    for procedure in list(sheet.suggestions.values()):
        best = procedure.mentions[0]
        if (
            not best.flags & HISTORICAL
            or best.merit < 0.6
            or kind_of(procedure.code) != "procedure"
        ):
            continue
        in_history = all(
            sheet.note.section[m.words[0]] in past_sections for m in procedure.mentions
        )
        is_status = not procedure.recommended and statuses.issuperset(best.words)
        if _is_past(procedure) and (in_history or is_status):
            sheet.put_aside(procedure, "historical")


def aftercare(sheet: Sheet) -> None:
    if care := sheet.accepted(_AFTERCARE):
        for injury in sheet.accepted(INJURIES) + sheet.accepted(EXTERNAL_CAUSES):
            sheet.overrule(injury, f"Care during healing takes {care[0].code}, without the injury.")


def late_effects_of_stroke(sheet: Sheet) -> None:
    for stroke in sheet.accepted(_STROKES) + sheet.accepted(_STROKE_EFFECTS):
        is_over = stroke.code == "V12.54" or stroke.code in _STROKE_EFFECTS
        if not is_over and not (_is_past(stroke) and sheet.find(f"{_LASTING}|{_LONG_AGO}", stroke)):
            continue
        for words, (code, acute) in _TABLE["after_stroke"].items():
            if mention := sheet.find(words, stroke):
                if not sheet.accepted(CodeSet(code[:5] if code == "438.20" else code)):
                    rule = "What an old stroke has left takes one code for both."
                    sheet.add(code, stroke.score, [mention, stroke.mentions[0]], rule)
                for part in sheet.accepted(CodeSet(acute)):
                    sheet.put_aside(part, "combined")
        if stroke.code in _STROKES and sheet.accepted(_STROKE_EFFECTS):
            sheet.put_aside(stroke, "combined")


def late_effects_of_injury(sheet: Sheet) -> None:
    cause = r"(?:late effects? of|sequelae? of|residuals? of|due to|from|secondary to|after|following) (?:\w+ ){0,5}"
    if not sheet.accepted() or not sheet.find(f"{_LASTING}|{_LONG_AGO}"):
        return
    for words, (acute, code) in _TABLE["late_effects"].items():
        mention = sheet.find(f"{cause}(?:{words})")
        if mention and sheet.find(f"{_LASTING}|{_LONG_AGO}", Suggestion(code, 0, [mention])):
            rule = "A lasting condition takes a late-effect code, never the original one."
            sheet.add(code, sheet.accepted()[0].score * 0.6, [mention], rule)
            for original in sheet.accepted(CodeSet(acute)):
                sheet.put_aside(original, "historical")
