"""A stroke is new, or has left a deficit, or is only history."""

from typing import NamedTuple

from notecoder.code_systems.icd10cm.code_sets import CodeSet, code_set
from notecoder.coding.conventions.forms import forms_of, settle
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.old_events import is_older, was_long_ago
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_STROKES, _SEQUELAE = CodeSet("I60-I63"), CodeSet("I69")
_OLD_EVENTS = CodeSet("G45.9 I63")
_HISTORY = "Z86.73"
_ACUTE_WEEKS = 4
_SEQUELAE_OF = {"I60": "I69.0", "I61": "I69.1", "I62": "I69.2"}
_AFTER_INFARCTION = "I69.3"
_OF_ANY_STROKE = CodeSet("I69.3 I69.9")
_BLEEDING = {
    r"subarachnoid": "I69.0",
    r"(?:intracerebral|intraparenchymal|cerebral|brain|ganglia|thalamic) (?:hemorrhage|bleed)"
    r"|hemorrhagic(?! conversion| transformation)": "I69.1",
    r"nontraumatic subdural|spontaneous subdural": "I69.2",
}
_LEFT_OVER = r"residuals?|late effects?|sequelae?|post ?stroke|left (?:him |her )?with"


class _Deficit(NamedTuple):
    ending: str  # Of its code in I69.
    alone: str  # The codes that it takes while the stroke is new. The first is the usual one.


_DEFICITS = {
    r"hemiparesis|hemiplegia|(?:sided?|left|right) weakness": _Deficit(
        "59", "G81.90 G81 R53.1 M62.81"
    ),
    r"aphasia": _Deficit("20", "R47.01"),
    r"dysarthria|slurred speech": _Deficit("22", "R47.1 R47.81"),
    r"dysphagia": _Deficit("91", ""),
    r"facial (?:droop|weakness)": _Deficit("92", "R29.810"),
    r"ataxia": _Deficit("93", "R27.0"),
    r"apraxia": _Deficit("90", "R48.2"),
    r"memory (?:loss|deficits?|impairment)": _Deficit("11", "R41.3"),
    r"cognitive (?:deficits?|impairment)": _Deficit("19", "R41.89 G31.84"),
}


@rule(Step.ADMIT)
def old_stroke(sheet: Worksheet) -> None:
    for stroke in sheet.accepted(_OLD_EVENTS):
        if all(is_older(sheet, m, _ACUTE_WEEKS, _HISTORY) for m in stroke.mentions):
            sheet.replace([stroke], _HISTORY, "A stroke that is over takes a history code.")


@rule(Step.SHARPEN)
def deficits_of_new_stroke(sheet: Worksheet) -> None:
    strokes = [s for s in sheet.accepted(_STROKES) if s.current]
    if not strokes or any(sheet.find(_LEFT_OVER, s, reach=3) for s in strokes):
        return
    for late in sheet.accepted(_SEQUELAE):
        if was_long_ago(sheet, late) or sheet.find("history|prior|previous", late):
            continue
        why = "A new stroke's deficits are not sequelae."
        alone = next((d.alone for d in _DEFICITS.values() if d.ending == late.code[5:]), "")
        if alone:
            sheet.replace([late], alone.split()[0], why)
        else:
            sheet.overrule(late, why)


@rule(Step.SHARPEN)
def kind_of_stroke(sheet: Worksheet) -> None:
    forms = forms_of(sheet, {"I63.9", "I63.50"})
    if (
        forms
        and not was_long_ago(sheet, forms[0])
        and not sheet.find(r"occlu\w+|stenos\w+|arter\w+", *forms)
    ):
        settle(sheet, forms, ["I63.9"], "The note does not say what caused the infarction.")


@rule(Step.SHARPEN)
def kind_of_past_stroke(sheet: Worksheet) -> None:
    for ending in dict.fromkeys(s.code[5:] for s in sheet.matched(_OF_ANY_STROKE)):
        lates = forms_of(sheet, {_AFTER_INFARCTION + ending, f"I69.9{ending}"})
        if lates and (heading := _kind_stated(sheet, lates[0])):
            why = "A sequela is coded by the kind of stroke that left it."
            settle(sheet, lates, [heading + ending], why)


def _kind_stated(sheet: Worksheet, late: Suggestion) -> str | None:
    """The exact kind may stand a sentence away from the bare word "stroke"."""
    near = sheet.neighbours(late.mentions[0], 2, 2)
    kinds = _BLEEDING | {r"ischemic|infarct\w*": _AFTER_INFARCTION}
    for about in late.mentions, near:
        for words, heading in kinds.items():
            if sheet.find(words, *about, reach=12):
                return heading
    is_stroke = sheet.find("stroke|cerebrovascular accident", late, *near)
    return _AFTER_INFARCTION if is_stroke or late.code.startswith(_AFTER_INFARCTION) else None


@rule(Step.LINK)
def sequelae_of_stroke(sheet: Worksheet) -> None:
    why = "What an old stroke has left takes one code for both."
    is_new = any(not _is_over(sheet, s) for s in sheet.accepted(_STROKES))
    # A hemorrhage that is over has no history code of its own to stand on.
    bled = [s for s in sheet.accepted({"Z86.79"}) if sheet.find("|".join(_BLEEDING), s, reach=1)]
    for stroke in sheet.accepted(code_set(f"I60-I63 I69 {_HISTORY}")) + bled:
        if not _is_over(sheet, stroke):
            continue
        for words, (ending, alone) in _DEFICITS.items():
            after = sheet.neighbours(stroke.mentions[0], 0, 1)
            left = [n for n in after if sheet.find(_LEFT_OVER, n)]
            deficit = sheet.find(words, stroke, *left, reach=12)
            if not deficit or not _is_left_by(sheet, deficit, stroke):
                continue
            if not any(s.code[5:] == ending for s in sheet.accepted(_SEQUELAE)):
                sheet.derive(_heading(sheet, stroke) + ending, [stroke], [deficit], why)
            for part in [] if is_new else sheet.accepted(code_set(alone)):
                sheet.put_aside(part, "combined")
        if stroke.code in _STROKES and sheet.accepted(_SEQUELAE):
            sheet.put_aside(stroke, "combined")


def _is_over(sheet: Worksheet, stroke: Suggestion) -> bool:
    if stroke.code not in _STROKES:
        return True
    if sheet.find("acute|new", stroke, reach=3):
        return False
    return stroke.is_past and was_long_ago(sheet, stroke)


def _is_left_by(sheet: Worksheet, deficit: Mention, stroke: Suggestion) -> bool:
    """And not a complaint of today's, in a patient who once had a stroke."""
    if sheet.find(r"resolved|transient|new|sudden|acute|present(?:s|ed|ing)", deficit, reach=6):
        return False
    link = (
        rf"{_LEFT_OVER}|(?:stroke|accident|infarct\w*|\d+|ago) with|(?:due|secondary) to|from|since"
    )
    return stroke.code in _SEQUELAE or bool(sheet.find(link, deficit, reach=9))


def _heading(sheet: Worksheet, stroke: Suggestion) -> str:
    if stroke.code in _SEQUELAE:
        return stroke.code[:5]
    said = (code for words, code in _BLEEDING.items() if sheet.find(words, stroke, reach=2))
    return _SEQUELAE_OF.get(stroke.code[:3]) or next(said, _AFTER_INFARCTION)


@rule(Step.PRUNE)
def sequelae_are_not_history(sheet: Worksheet) -> None:
    sequelae = sheet.accepted(_SEQUELAE)
    for history in sheet.accepted({_HISTORY}) if sequelae else []:
        if not sheet.find("transient", history, reach=0):
            sheet.overrule(history, "The history code is for a stroke that left no deficit.")
    for stroke in sheet.accepted(_STROKES) if sequelae else []:
        if all(any(m.overlaps(n) for s in sequelae for n in s.mentions) for m in stroke.mentions):
            sheet.put_aside(stroke, "combined")
    for vague in (s for s in sequelae if s.code[5:] == "0"):
        if any(s.code[5:] != "0" for s in sequelae):
            sheet.overrule(vague, "The note says what the stroke has left.")
