"""Chapter 20: how an injury came about."""

from notecoder.code_systems.icd10cm.code_sets import EXTERNAL_CAUSES, CodeSet
from notecoder.code_systems.icd10cm.rules.siblings import only
from notecoder.code_systems.icd10cm.rules.tables import read_table
from notecoder.code_systems.icd10cm.rules.whole_visit import every_sentence
from notecoder.coding.conventions.harms import (
    TERRORISM,
    WAR,
    overrule_lone_causes,
    require_circumstances,
)
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.sections import SECTION

_TABLE = read_table("external_causes")
_CIRCUMSTANCES = {
    "terrorism": (CodeSet("Y38"), TERRORISM),
    "war": (CodeSet("Y36 Y37"), WAR),
    "the law": (CodeSet("Y35"), r"police|officers?|law enforcement|arrest\w*|deputy|tase[rd]"),
}
_MECHANISMS = CodeSet("V00-W99 X00-X29 X50 X58 X71-Y04 Y08 Y09")
_HARMS = CodeSet("A00-T88")
_TRAUMA, _BURNS = CodeSet("S00-T14 M80"), CodeSet("T20-T25 T30")
# Joints, muscles and tendons, and the fractures that a twist gives.
_STRAINS = CodeSet(
    "S13 S16 S23 S29 S33 S39 S43 S46 S53 S56 S63 S66 S73 S76 S82 S83 S86 S89 S92-S99"
)
_WORDINGS = [
    (injuries, rows, "|".join(row[1] for row in rows))
    for injuries, rows in (
        (_TRAUMA, _TABLE["mechanisms"]),
        (_STRAINS, _TABLE["overexertion"]),
        (_BURNS, _TABLE["burns"]),
    )
]
# A mechanism that says little, and those that the ranker may know better.
_VAGUE = {
    "W19.XXXA": CodeSet("V00-V99 W00-W18 W20"),
    "W10.9XXA": CodeSet("W10.0-W10.8"),
    "W17.89XA": CodeSet("W09-W16"),
    "W22.8XXA": CodeSet("W01 W18 W22.0"),
    "V89.2XXA": CodeSet("V01-V79"),
    "Y09": CodeSet("X92-Y08"),
}
_NOT_THE_STORY = [
    SECTION[name]
    for name in "past_history social_history procedure_description plan instructions".split()
]
_MOST_SENTENCES = 12
_LEAST_CHANCE = 0.1


@rule(Step.LINK)
def injury_behind_cause(sheet: Worksheet) -> None:
    for cause in sheet.accepted(_MECHANISMS)[:1] if not sheet.accepted(_HARMS) else []:
        for injury in sheet.matched(_TRAUMA)[:1]:
            if injury.score > _LEAST_CHANCE and injury.code[0] == "S" and injury.current:
                why = "An external cause goes with the injury that it caused."
                sheet.derive(injury.code, [cause], injury.mentions, why)


@rule(Step.ACCOMPANY)
def mechanism_of_injury(sheet: Worksheet) -> None:
    found: dict[str, tuple[list[Suggestion], Mention]] = {}
    for codes, rows, any_row in _WORDINGS:
        injuries = [s for s in sheet.accepted(codes) if s.current][:1]
        # A twist before a fall is part of the fall.
        if injuries and not (found and codes is _STRAINS):
            story = [m for m in every_sentence(sheet) if m.section not in _NOT_THE_STORY]
            # The story is told first, or beside the injury's name.
            places = story[:_MOST_SENTENCES] + injuries[0].current
            cues = [m for _, m in sheet.search(any_row, *places) if not _is_old(sheet, m)]
            if mechanism := _first_that_fits(sheet, rows, cues):
                found[mechanism[0]] = injuries, mechanism[1]
    why = "An injury takes a code for its cause."
    for code, (injuries, said) in found.items():
        if code in _VAGUE and sheet.accepted(_VAGUE[code]):
            continue
        sheet.derive(code, injuries, [said], why)
        rivals = [s for s in sheet.accepted(_MECHANISMS) if s.code not in found]
        only(sheet, code, rivals, "The note gives another cause.")


def _is_old(sheet: Worksheet, cue: Mention) -> bool:
    return bool(sheet.find(r"history of|years ago|prior|previous", cue, reach=3))


def _first_that_fits(
    sheet: Worksheet, rows: list[list[str]], cues: list[Mention]
) -> tuple[str, Mention] | None:
    places = list({cue.sentence: cue for cue in cues}.values())
    for code, first, *others in rows:
        for _, said in sheet.search(first, *places):
            if all(sheet.find(words, said) for words in others):
                return code, said
    return None


@rule(Step.PRUNE)
def circumstance_must_be_stated(sheet: Worksheet) -> None:
    """The tabular list names a knife or a blast under these codes, but only as examples."""
    require_circumstances(sheet, _CIRCUMSTANCES)


@rule(Step.CHECK)
def external_cause_never_alone(sheet: Worksheet) -> None:
    overrule_lone_causes(sheet, EXTERNAL_CAUSES)
