"""What an old stroke, injury or illness has left."""

from notecoder.code_systems.icd9cm.code_sets import CodeSet, code_set
from notecoder.code_systems.icd9cm.rules.tables import by_codes
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.old_events import was_long_ago
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_STROKES, _STROKE_EFFECTS = CodeSet("430-434 436 V12.54"), CodeSet("438")
# The code that holds both parts, and those that the effect takes while the stroke is new.
_AFTER_STROKE = {
    r"hemiparesis|hemiplegia|sided weakness": ("438.20", "342 728.87 780.79"),
    r"arm monoplegia|monoplegia of (?:\w+ ){0,2}arm": ("438.30", "344.4"),
    r"leg monoplegia|monoplegia of (?:\w+ ){0,2}leg": ("438.40", "344.3"),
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
# An injury or illness, and the code for what it has left.
_LATE_EFFECTS = {
    "800-804": "905.0", "805": "905.1", "810-819": "905.2", "820": "905.3", "821-829": "905.4",
    "830-839": "905.6", "840-848": "905.7", "870-879": "906.0", "880-884 890-894": "906.1",
    "940 941": "906.5", "944": "906.6", "943 945": "906.7", "942": "906.8", "946-949": "906.9",
    "850-854 959.01 V15.52": "907.0", "806 952": "907.2", "953-957": "907.9", "960-979": "909.0",
    "010-018": "137.0", "045 V12.02": "138", "320 322 323 V12.42": "326",
}  # fmt: skip
_LATE_EFFECT_OF = by_codes(_LATE_EFFECTS)
_ORIGINS = CodeSet(" ".join(_LATE_EFFECTS))
_LATE_CODES = CodeSet("137-139 326 905-909")
_CALLED_LATE = r"(?:late effects?|sequelae?|residuals?|malunion|nonunion) of"
_RESULTS_FROM = rf"{_CALLED_LATE}|(?:due|secondary) to|from|after|following"
_LEAST_CHANCE = 0.1
_EFFECTS = CodeSet("290-389 701 709 716-738 780-784")
_LASTING_CONDITIONS = CodeSet("310 338.2 342-345 354-356 709.2 701.4 716.1 718.4 733.8")


@rule(Step.SHARPEN)
def deficits_of_new_stroke(sheet: Worksheet) -> None:
    for stroke in sheet.accepted(_NEW_STROKES):
        if stroke.is_past or was_long_ago(sheet, stroke):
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
        if not (is_over or has_left or (stroke.is_past and was_long_ago(sheet, stroke))):
            continue
        is_new = any(s.current and s.score > stroke.score for s in sheet.accepted(_NEW_STROKES))
        if is_new and not was_long_ago(sheet, stroke):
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
    why = "A lasting condition takes a late-effect code, never the original one."
    for origin in sorted(
        sheet.matched(_ORIGINS) + sheet.named(_LATE_CODES), key=lambda s: -s.score
    ):
        is_likely = origin.is_named or origin.score > _LEAST_CHANCE
        if not is_likely or not (cause := _as_old_cause(sheet, origin)):
            continue
        # The likeliest code for these words has been here already.
        if not any(late.shares_sentence(origin) for late in sheet.accepted(_LATE_CODES)):
            code = next((c for codes, c in _LATE_EFFECT_OF if origin.code in codes), origin.code)
            sheet.derive(code, [], [cause], why)
        for condition in sheet.named_with(origin, _LASTING_CONDITIONS)[:1]:
            sheet.derive(condition.code, [], condition.mentions, why)
        if origin.code in _ORIGINS and sheet.recommends(origin):
            sheet.put_aside(origin, "historical")


def _as_old_cause(sheet: Worksheet, origin: Suggestion) -> Mention | None:
    """Its best mention, if that stands as the cause of something named before it."""
    mention = origin.mentions[0]
    cues = sheet.search(_RESULTS_FROM, mention, reach=4)
    firsts = [cue.words[0] for _, cue in cues if cue.words[0] < mention.words[-1]]
    effects = (
        m for s in sheet.named(_EFFECTS) for m in s.mentions if m.sentence == mention.sentence
    )
    is_cause = firsts and any(effect.words[0] <= firsts[-1] for effect in effects)
    return mention if is_cause and was_long_ago(sheet, origin) else None
