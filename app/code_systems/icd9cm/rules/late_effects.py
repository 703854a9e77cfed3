"""What an old stroke, injury or illness has left."""

from notecoder.code_systems.icd9cm.code_sets import CodeSet, code_set
from notecoder.code_systems.icd9cm.rules.tables import by_codes
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_STROKES, _STROKE_EFFECTS = CodeSet("430-434 436 V12.54"), CodeSet("438")
# The code that holds both parts, and those that the effect takes while the stroke is new.
_AFTER_STROKE = {
    r"hemiparesis|hemiplegia|sided weakness": ("438.20", "342 728.87 780.79"),
    r"aphasia": ("438.11", "784.3"),
    r"dysarthria": ("438.13", "784.51"),
    r"dysphagia": ("438.82", ""),
    r"facial (?:droop|weakness)": ("438.83", "781.94"),
    r"ataxia": ("438.84", "781.3"),
    r"cognitive \w+|memory \w+": ("438.0", "294.9 331.83 780.93"),
    r"apraxia": ("438.81", "784.69"),
}
_NEW_STROKES = CodeSet("430-434")
_WHILE_NEW = by_codes(
    {"438.2": "342.90", "438.11": "784.3", "438.13": "784.51", "438.83": "781.94"}
)
_LEAVE_LATE_EFFECTS = CodeSet("045 138 800-959 V12.02")
# An injury or illness as a note names it, its acute codes, and its late-effect code.
_LATE_EFFECTS = {
    r"(?:head|brain) (?:injury|trauma)": ("850-854 959.01", "907.0"),
    r"skull fracture": ("800-804", "905.0"),
    r"tendon (?:injury|laceration|rupture)": ("840-848 880-884", "905.8"),
    r"nerve injury": ("953-957", "907.9"),
    r"cord injury": ("952 806", "907.2"),
    r"burns?": ("940-949", "906.9"),
    r"(?:vertebral|spinal|compression) fracture": ("805", "905.1"),
    r"(?:hip|femoral neck) fracture": ("820", "905.3"),
    r"(?:ankle|tibial?|femur|femoral|leg|foot) (?:\w+ )?fracture": ("821-829", "905.4"),
    r"(?:wrist|radius|humerus|elbow|arm|scaphoid) (?:\w+ )?fracture": ("810-819", "905.2"),
    r"polio(?:myelitis)?": ("045 V12.02", "138"),
}
_BURN_SITES = by_codes({"940 941": "906.5", "944": "906.6", "943 945": "906.7", "942": "906.8"})
_RESULTS_FROM = (
    r"(?:(?:late effects?|sequelae?|residuals?|malunion|nonunion) of|(?:due|secondary) to|from"
    r"|after|following) (?:\w+ ){0,5}"
)
_LASTING = (
    r"residuals?|late effects?|sequelae?|malunion|nonunion|(?<!year )(?<!month )old|remote"
    r"|childhood|(?:from|to|after|following) (?:\w+ )?(?:prior|previous)"
)
_HEALED_WEEKS = 8
_LASTING_CONDITIONS = CodeSet("310 338.2 342-345 354-356 709.2 701.4 716.1 718.4 733.8")


def _was_long_ago(sheet: Worksheet, event: Suggestion) -> bool:
    weeks = (sheet.weeks_since(mention) or 0 for mention in event.mentions)
    return max(weeks) > _HEALED_WEEKS or bool(sheet.find(_LASTING, event))


@rule(Step.SHARPEN)
def deficits_of_new_stroke(sheet: Worksheet) -> None:
    for stroke in sheet.accepted(_NEW_STROKES):
        if stroke.is_past or _was_long_ago(sheet, stroke):
            continue
        for late, code in _WHILE_NEW:
            deficits = list(filter(stroke.shares_sentence, sheet.matched(late)))
            if deficits and sheet.threshold <= deficits[0].score < stroke.score:
                dominance = _by_dominance(sheet, deficits[0].mentions[0])
                side = dominance[-1] if code == "342.90" else code[-1]
                sheet.replace(
                    deficits, code[:-1] + side, "A new stroke's deficits are not late effects."
                )


@rule(Step.LINK)
def late_effects_of_stroke(sheet: Worksheet) -> None:
    for stroke in sheet.accepted(_STROKES) + sheet.accepted(_STROKE_EFFECTS):
        is_over = stroke.code == "V12.54" or stroke.code in _STROKE_EFFECTS
        has_left = sheet.find("with residual|late effects? of", stroke, reach=3)
        if not (is_over or has_left or (stroke.is_past and _was_long_ago(sheet, stroke))):
            continue
        is_new = any(s.current and s.score > stroke.score for s in sheet.accepted(_NEW_STROKES))
        if is_new and not _was_long_ago(sheet, stroke):
            continue
        for words, (code, acute) in _AFTER_STROKE.items():
            if mention := sheet.find(words, stroke):
                if not sheet.accepted(code_set("438.2" if code == "438.20" else code)):
                    code = _by_dominance(sheet, mention) if code == "438.20" else code
                    why = "What an old stroke has left takes one code for both."
                    sheet.derive(code, [stroke], [mention, stroke.mentions[0]], why)
                for part in sheet.accepted(code_set(acute)):
                    sheet.put_aside(part, "combined")
        if stroke.code in _STROKES and sheet.accepted(_STROKE_EFFECTS):
            sheet.put_aside(stroke, "combined")


def _by_dominance(sheet: Worksheet, weakness: Mention) -> str:
    if sheet.find("nondominant", weakness, any_status=True):
        return "438.22"
    return "438.21" if sheet.find("dominant", weakness) else "438.20"


@rule(Step.LINK)
def late_effects_of_injury(sheet: Worksheet) -> None:
    if not sheet.named(_LEAVE_LATE_EFFECTS):
        return
    why = "A lasting condition takes a late-effect code, never the original one."
    for words, (acute, code) in _LATE_EFFECTS.items():
        for injury in sheet.named(code_set(f"{acute} {code}"))[:1]:
            cause = sheet.find(f"{_RESULTS_FROM}(?:{words})", injury)
            if not cause or not _was_long_ago(sheet, injury):
                continue
            for sites, of_site in _BURN_SITES if code == "906.9" else []:
                code = of_site if injury.code in sites else code
            sheet.derive(code, [], [cause], why)
            for condition in sheet.named(_LASTING_CONDITIONS)[:1]:
                if condition.shares_sentence(injury):
                    sheet.derive(condition.code, [], condition.mentions, why)
            for original in sheet.accepted(code_set(acute)):
                sheet.put_aside(original, "historical")
