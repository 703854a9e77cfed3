"""The seventh character of an injury and its cause: active treatment, healing or sequela."""

from notecoder.code_systems.icd10cm.code_sets import EXTERNAL_CAUSES, CodeSet
from notecoder.code_systems.icd10cm.rules.whole_visit import every_sentence
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.assertion import HYPOTHETICAL, NEGATED

_INJURIES = CodeSet("S00-T34 M48.4 M48.5 M80 M84.3-M84.7 M97")
_OTHER_HARMS = CodeSet("T36-T88")
_FIRST_VISIT_ONLY = CodeSet("Y92 Y93 Y99")
# For a closed fracture or any other injury, an open one, and an open one of Gustilo's type III.
_ACTIVE, _ROUTINE, _DELAYED, _NONUNION, _MALUNION = "ABC", "DEF", "GHJ", "KMN", "PQR"
_FAULTS = {
    r"non ?union|un ?united|pseudo?arthrosis|failed to (?:unite|heal)": _NONUNION,
    r"mal ?union|mal ?united": _MALUNION,
    r"delayed (?:\w+ )?(?:healing|union)|slow(?:ly)? (?:to )?heal\w*": _DELAYED,
}
_OPEN = (
    r"(?:open|compound)(?! (?:reduction|treatment|repair|wound|injury|and|fixation))"
    r"(?: \w+){0,7}? fractures?|gustilo"
    r"|fractures? (?:\w+ ){0,6}?open(?= type| grade|$)"
)
_TYPE_THREE = r"(?:gustilo|anderson|type|grade|open) (?:iii|3) ?[abc]?|(?:iii|3)[abc]"
_CALLED_LATER, _CALLED_FIRST = r"subsequent (?:encounter|visit)", r"initial (?:encounter|visit)"
# Beside the injury's name.
_IN_RECOVERY = (
    r"(?<!non )(?<!not )heal(?:ing|ed)|aftercare|recheck|resolving|rehab\w*|recovering"
    r"|follow ?up(?! (?:with|in|as|if|at|prn|\d\w*|next|ortho\w*|pcp)\b)"
    r"|(?:weeks?|months?) (?:out|after|since|status post|post\w*)"
)
# Anywhere in the note.
_LATER_VISIT = (
    r"(?:wound|cast|splint|fracture|burn|postoperative) (?:re)?check(?! (?:in|at|with|\d\w*)\b)"
    r"|(?:sutures?|staples?|stitches|cast|pins?) (?:were |was |all )?removed(?! in \d)"
    r"|(?:suture|staple|cast) removal(?! (?:in|at|\d\w*)\b)"
    r"|healing (?:well|normally|nicely|as expected|routinely)|(?:routine|interval|normal) healing"
    r"|(?:bridging|early|good|abundant) callus|callus formation"
    r"|was referred to physical therapy|follow ?up (?:visit )?status post"
)
_FOR_REHABILITATION = r"rehab\w* (?:after|following)|admitted (?:to|for) (?:\w+ )?rehab\w*"
_OPENING = 4  # In sentences.
_STILL_ACTIVE = r"non ?healing|not healing|infected|acute|new|today"
_REACH = 8  # In words.
_LEAST_CHANCE = 0.005

_ORIGINS = CodeSet("S00-T65")
_CALLED_LATE = r"(?:late effects?|sequelae?|residuals?) (?:of|from)"
_RESULTS_FROM = rf"{_CALLED_LATE}|(?:due|secondary) to|from|after|following|since"
_LONG_AGO = r"(?<!year )(?<!month )old|remote|childhood|prior|previous|healed|years? ago"
_LASTING_CONDITIONS = CodeSet(
    """F02 F06 F07 G40 G44.3 G54-G58 G81-G83 G89.2 H54 H90 H91 J34.2 L90.5 L91.0 M12.5 M19.1 M20 M21
    M24.5 M25.3 M25.6 M62.4 M95 N31 R41"""
)
_HEALED_WEEKS, _LEAST_ORIGIN = 26, 0.05


@rule(Step.LINK)
def sequela_of_injury(sheet: Worksheet) -> None:
    why = "A lasting condition takes its own code, and the injury's with the seventh character S."
    done: list[Mention] = []
    for origin in sheet.matched(_ORIGINS):
        mention = origin.mentions[0]
        if not (origin.is_named or origin.score > _LEAST_ORIGIN) or origin.code[7:] != "A":
            continue
        effects = sheet.named_with(origin, _LASTING_CONDITIONS)[:1]
        if not _has_left(sheet, mention, effects):
            continue
        # The likeliest code for these words comes first.
        if not any(map(mention.overlaps, done)):
            done.append(mention)
            sheet.derive(f"{origin.code[:7]}S", [], [mention], why)
            for effect in effects:
                sheet.derive(effect.code, [], effect.mentions, why)
        sheet.withdraw(origin)


def _has_left(sheet: Worksheet, origin: Mention, effects: list[Suggestion]) -> bool:
    if sheet.find(rf"{_CALLED_LATE}|sequela$", origin, reach=5):
        return True
    if not effects:
        return False
    cues = [cue.words[0] for _, cue in sheet.search(_RESULTS_FROM, origin, reach=6)]
    is_cause = any(cue < origin.words[-1] for cue in cues)
    is_old = (sheet.weeks_since(origin) or 0) > _HEALED_WEEKS or sheet.find(
        _LONG_AGO, origin, reach=5
    )
    return is_cause and bool(is_old or effects[0].code[0] == "L")  # A scar is never new.


@rule(Step.COMPLETE)
def phase_of_injury(sheet: Worksheet) -> None:
    injuries = [s for s in sheet.listed(_INJURIES) if s.code[7:] == "A"]
    likely = {s for s in injuries if s.score > _LEAST_CHANCE or s.is_named}
    usual = _ROUTINE if likely and _is_later_visit(sheet) else _ACTIVE
    for injury in injuries:
        phase, grade = usual, 0
        if injury in likely:
            phase, grade = _phase(sheet, injury) or usual, _openness(sheet, injury)
        # Only the long bones have Gustilo's types, and only fractures have faults of union.
        letters = [phase[grade], "B" * (phase == _ACTIVE and grade > 0), phase[0], "D"]
        _complete(sheet, injury, letters)
    for harm in sheet.named(_OTHER_HARMS):
        if harm.code[7:] == "A" and sheet.find(_CALLED_LATER, harm, reach=_REACH):
            _complete(sheet, harm, ["D"])


def _is_later_visit(sheet: Worksheet) -> bool:
    about = every_sentence(sheet)
    if not sheet.is_outpatient:
        return bool(sheet.find(_FOR_REHABILITATION, *about[:_OPENING]))
    return any(not said.is_past for _, said in sheet.search(_LATER_VISIT, *about))


def _phase(sheet: Worksheet, injury: Suggestion) -> str | None:
    if _is_fracture(sheet, injury):
        # A note on one fracture need not name it again to say how it has united.
        is_alone = sheet.accepted(_INJURIES) == [injury] and sheet.is_outpatient
        for words, phase in _FAULTS.items():
            said = sheet.find(words, injury, reach=_REACH)
            if said or (is_alone and _is_diagnosed(sheet, words)):
                return phase
    if sheet.find(_CALLED_LATER, injury):
        return _ROUTINE
    if sheet.find(_CALLED_FIRST, injury):
        return _ACTIVE
    wording = _IN_RECOVERY if sheet.is_outpatient else r"aftercare|healing|rehab\w* (?:after|for)"
    if sheet.find(wording, injury, reach=_REACH):
        return _ROUTINE
    return _ACTIVE if sheet.find(_STILL_ACTIVE, injury, reach=1) else None


def _is_diagnosed(sheet: Worksheet, fault: str) -> bool:
    said = sheet.find(fault, *every_sentence(sheet))
    return bool(said and not said.is_past and not sheet.find(r"risks?|prevent|avoid", said))


def _is_fracture(sheet: Worksheet, injury: Suggestion) -> bool:
    return sheet.labels.title(injury.code).endswith("fracture")


def _openness(sheet: Worksheet, injury: Suggestion) -> int:
    if not _is_fracture(sheet, injury):
        return 0
    for _, said in sheet.search(_OPEN, injury, reach=_REACH, any_status=True):
        is_own = any(said.overlaps(m) for m in injury.mentions) or len(said.words) == 1
        if is_own and not said.flags & (NEGATED | HYPOTHETICAL):
            return 2 if sheet.find(_TYPE_THREE, said, reach=_REACH) else 1
    is_alone = sheet.accepted(_INJURIES) == [injury]
    after = sheet.neighbours(injury.mentions[0], 0, 2) if is_alone else []
    if sheet.find(r"gustilo|(?:it|this|fracture) (?:is|was) (?:open|compound)", *after):
        return 2 if sheet.find(_TYPE_THREE, *after) else 1
    return 0


def _complete(sheet: Worksheet, stem: Suggestion, letters: list[str]) -> None:
    codes = (stem.code[:7] + letter for letter in letters if letter)
    sheet.complete(stem, list(filter(sheet.labels.is_billable, codes))[:1])


@rule(Step.COMPLETE)
def cause_follows_injury(sheet: Worksheet) -> None:
    injuries = [s for s in sheet.accepted(_INJURIES) if s.code[7:]]
    if not any(injury.code[7] not in _ACTIVE for injury in injuries):
        return
    for cause in sheet.listed(EXTERNAL_CAUSES):
        seventh = next(filter(cause.shares_sentence, injuries), injuries[0]).code[7]
        if seventh in _ACTIVE:
            continue
        if cause.code in _FIRST_VISIT_ONLY:
            sheet.overrule(cause, "The place and the activity are coded at the first visit only.")
        elif cause.code[7:] == "A":
            _complete(sheet, cause, ["S" if seventh == "S" else "D"])
