"""Coronary arteries are coded by their number, and a bypass once for each kind of graft."""

from collections.abc import Sequence

from notecoder.code_systems.icd10cm.procedures.wording import beside
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.worksheet import Worksheet

_COUNTS = {"one": 1, "single": 1, "two": 2, "double": 2, "three": 3, "triple": 3, "four": 4}
_COUNTS |= {"quadruple": 4, "five": 5, "quintuple": 5, "six": 6} | {str(n): n for n in range(1, 7)}
_COUNT = f"({'|'.join(_COUNTS)})"
_MOST = 4  # The tables' last value is "four or more".
_ARTERY = (
    r"(left main)|(left anterior descending|lad|lymphadenopathy)|(diagonal|d[12])"
    r"|(circumflex|lcx|cx)|(marginal|om\d?)|(right coronary|rca)|(posterior descending|r?pda)"
    r"|(ramus)|(posterolateral)"
)
_STENT = r"stent\w*|des"
_STENTS = (
    rf"{_COUNT} (?:(?!mm|x)[a-z]+ ){{0,4}}(?:stents|des)|(?:{_STENT}) (?:x ?|times ){_COUNT}(?! mm)"
)
_GRAFTS = rf"(?:graft|grafting|bypass|surgery) (?:x ?|times ){_COUNT}"
_GRAFTS += rf"|{_COUNT}(?:v| vessels?)? (?:coronary artery bypass|(?:coronary )?bypass)"
_LEFT_MAMMARY = r"lima|lita|left mammary|(?<!right )internal (?:mammary|thoracic)"
_RIGHT_MAMMARY = r"rima|right internal (?:mammary|thoracic)|bilateral (?:internal )?mammar\w+"
_VEIN_GRAFT = r"saphenous|r?svgs?|vein grafts?"
_TREATED_BEFORE, _TREATED_AFTER = 4, 16  # In words: arteries named earlier were only looked at.


def dilation(sheet: Worksheet, code: str, mentions: Sequence[Mention]) -> list[str]:
    arteries = max(len(_arteries_treated(sheet, mention)) for mention in mentions) or 1
    stents = max(arteries, _count(sheet, _STENTS, mentions))
    if sheet.find("bare metal|bms", *mentions) and not sheet.find("drug eluting|des", *mentions):
        device = "DEFG"[min(stents, _MOST) - 1]
    elif code[5] != "Z" or sheet.find(_STENT, *mentions):
        device = "4567"[min(stents, _MOST) - 1]
    else:
        device = "Z"
    return [f"027{min(arteries, _MOST) - 1}3{device}Z"]


def bypass(sheet: Worksheet, code: str, mentions: Sequence[Mention]) -> list[str]:
    kinds = {"02100Z9": _LEFT_MAMMARY, "02100Z8": _RIGHT_MAMMARY, "02100AW": "radial"}
    codes = [graft for graft, words in kinds.items() if sheet.find(words, *mentions)]
    veins = max(len(list(sheet.search(rf"(?:{_VEIN_GRAFT})(?: \w+)? to", m))) for m in mentions)
    has_vein = sheet.find(_VEIN_GRAFT, *mentions) is not None
    if not codes and not has_vein:  # Nearly every bypass uses the left mammary artery.
        codes = ["02100Z9"]
    veins = max(_count(sheet, _GRAFTS, mentions) - len(codes), veins, has_vein)
    return codes + [f"021{min(veins, _MOST) - 1}09W"] * bool(veins)


def _arteries_treated(sheet: Worksheet, mention: Mention) -> set[int | None]:
    found = beside(sheet, _ARTERY, mention, _TREATED_BEFORE, _TREATED_AFTER)
    return {match.lastindex for _, (match, _) in found}


def _count(sheet: Worksheet, pattern: str, mentions: Sequence[Mention]) -> int:
    found = sheet.search(pattern, *mentions)
    return max((_COUNTS[match[match.lastindex or 0]] for match, _ in found), default=0)
