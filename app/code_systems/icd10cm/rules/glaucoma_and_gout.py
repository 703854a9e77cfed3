"""The seventh characters that give glaucoma's stage and gout's tophi."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.code_systems.icd10cm.completion import twin_with
from notecoder.coding.conventions.forms import (
    places,
    qualifiers,
)
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.nearby import said_nearby
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_GLAUCOMA, _CHRONIC_GOUT, _GOUT = CodeSet("H40"), CodeSet("M1A"), CodeSet("M10 M1A")
_STAGES = {
    r"severe|advanced|end stage": "3",
    r"moderate": "2",
    r"mild|early": "1",
    r"indeterminate": "4",
}
_EYES = {"right|od": "right", "left|os": "left"}
_TOPHUS = r"toph(?:us|i|aceous)"


@rule(Step.COMPLETE)
def stage_of_glaucoma(sheet: Worksheet) -> None:
    for glaucoma in (s for s in sheet.accepted(_GLAUCOMA) if s.code[7:]):
        mentions = places([glaucoma])
        stages = {
            said: stage
            for words, stage in _STAGES.items()
            for _, said in qualifiers(sheet, words, mentions, _GLAUCOMA, 10)
        } or {
            said: stage
            for words, stage in _STAGES.items()
            for _, said in said_nearby(sheet, f"(?:{words})(?: stage)?", mentions, _GLAUCOMA)
        }
        eyes = _by_eye(sheet, glaucoma.code, stages) if len(set(stages.values())) > 1 else {}
        codes = [*eyes] or [glaucoma.code[:7] + stage for stage in stages.values()][:1]
        sheet.complete(glaucoma, codes, "The seventh character gives the stage.")
        for one_eye in sheet.accepted(eyes):
            one_eye.mentions = [eyes[one_eye.code]]


def _by_eye(sheet: Worksheet, code: str, stages: dict[Mention, str]) -> dict[str, Mention]:
    """Where two eyes and two stages are named, they pair off in the order written."""
    eyes = {
        m: side
        for words, side in _EYES.items()
        for _, m in sheet.search(words, *stages, reach=4, any_status=True)
    }
    if not len(eyes) == len(stages) == len(set(eyes.values())):
        return {}
    return {
        (twin_with(sheet, code, "side", [eyes[eye]]) or code)[:7] + stages[stage]: eye
        for eye, stage in zip(sorted(eyes), sorted(stages), strict=True)
    }


@rule(Step.COMPLETE)
def gout_with_tophus(sheet: Worksheet) -> None:
    why = "Gout with a tophus is chronic, and its seventh character says so."
    if not sheet.find(_TOPHUS, *sheet.accepted(_GOUT)):
        return
    chronic = sheet.accepted(_CHRONIC_GOUT)
    for gout in chronic:
        sheet.complete(gout, [gout.code[:7] + "1"], why)
    if not chronic:
        sheet.replace(sheet.accepted({"M10.9"}), "M1A.9XX1", why)
