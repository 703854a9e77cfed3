"""From a family's stem to its full codes: the name's default first, then each axis in turn."""

from collections.abc import Callable, Sequence
from functools import cached_property

from notecoder.code_systems.icd10cm.body_parts import are_apart
from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.code_systems.icd10cm.procedures import coronary, spine, ventilation
from notecoder.code_systems.icd10cm.procedures.approach import (
    CAVITIES,
    OPEN,
    THROUGH_PORTS,
    is_incised,
    stated_approach,
)
from notecoder.code_systems.icd10cm.procedures.codes import PROCEDURES, Axis, Procedures, twin_with
from notecoder.code_systems.icd10cm.procedures.details import with_details
from notecoder.code_systems.icd10cm.procedures.sites import at_sites, has_sides, on_sides
from notecoder.code_systems.icd10cm.procedures.titles import side_in
from notecoder.code_systems.icd10cm.procedures.wording import best_name
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.sides import sides_stated
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

# Each gives the codes that a count, a level or a duration calls for, or none if the note has none.
_Counter = Callable[[Worksheet, str, Sequence[Mention]], list[str]]
_COUNTED: list[tuple[Procedures, _Counter]] = [
    (Procedures("027[0-3]"), coronary.dilation),
    (Procedures("021[0-3]"), coronary.bypass),
    (Procedures("0RG[124678A] 0SG[013]"), spine.fusion),
    (Procedures("0R[BRT][359B] 0S[BRT][24]"), spine.disc),
    (Procedures("0P[BSU][34] 0Q[BSU]0"), spine.vertebra),
    (Procedures("01NB"), spine.decompression),
    (Procedures("5A[01]9[345]"), ventilation.by_duration),
]
_HAS_APPROACH = Procedures("0 10[DT]2")
_SOFT_TISSUE = Procedures("0[HJK]")
_WOUNDS = CodeSet("L02 L03 L89 L97 M72.6 S01 S11 S21 S31 S41 S51 S61 S71 S81 S91 T20-T25")
# Sterilization is of both tubes, whatever else the note says is on the left.
_ALWAYS_BOTH = Procedures("0U[BL5]7 0V.[3Q] B")
# An ileocolectomy is on the right without saying so.
_SIDE_BY_NAME = Procedures("02 0D 0F")
_UNLIKELY = 0.02  # Below it only the best mention is read, since a note has a hundred such.


class Completer:
    """What an operation's own sentences leave unsaid, the note's other likely codes may say."""

    def __init__(self, sheet: Worksheet) -> None:
        self._sheet, self._accepted = sheet, sheet.accepted()

    def codes(self, suggestion: Suggestion) -> list[str]:
        sheet = self._sheet
        mentions = [m for m in suggestion.current or suggestion.mentions if m.quality]
        mentions = mentions[:1] if suggestion.score < _UNLIKELY else mentions
        if not mentions:
            return [suggestion.code]
        _, code = best_name(sheet, suggestion.code, mentions)
        if code in _HAS_APPROACH:
            approach = stated_approach(sheet, code, mentions) or self._shared_approach(code)
            code = twin_with(sheet.labels, code, Axis.APPROACH, approach)
        code = with_details(sheet, code, mentions)
        for codes, count in _COUNTED:
            if code in codes:
                return [c for c in count(sheet, code, mentions) if sheet.labels.is_billable(c)] or [
                    code
                ]
        sited = at_sites(sheet, code, mentions) or self._at_the_wound(code) or [code]
        return list(dict.fromkeys(c for site in sited for c in self._sided(site, mentions)))

    def lacks_a_side(self, suggestion: Suggestion) -> bool:
        """Its code says left or right, and nothing in the note does."""
        code, labels = suggestion.code, self._sheet.labels
        if code in _ALWAYS_BOTH or code in _SIDE_BY_NAME or not has_sides(labels, code):
            return False
        is_sided = side_in(labels.title(code)) in ("left", "right")
        return is_sided and not (
            sides_stated(self._sheet, suggestion.mentions) or self._only_side(code)
        )

    def _shared_approach(self, code: str) -> str:
        if not is_incised(code):
            return ""
        ways = {way for cavity, way in self._approaches if code in cavity}
        return OPEN if OPEN in ways else THROUGH_PORTS if THROUGH_PORTS in ways else ""

    @cached_property
    def _approaches(self) -> list[tuple[Procedures, str]]:
        return [
            (cavity, stated_approach(self._sheet, s.code, s.current))
            for s in self._accepted
            for cavity in CAVITIES
            if s.code in cavity and is_incised(s.code)
        ]

    def _at_the_wound(self, code: str) -> list[str]:
        if code not in _SOFT_TISSUE:
            return []
        wounds = [s.mentions[0] for s in self._accepted if s.code in _WOUNDS]
        return at_sites(self._sheet, code, wounds[:1])

    def _sided(self, code: str, mentions: list[Mention]) -> list[str]:
        labels = self._sheet.labels
        if not has_sides(labels, code):
            return [code]
        sides = sides_stated(self._sheet, mentions)
        if not sides and code not in _ALWAYS_BOTH and side_in(labels.title(code)):
            sides = self._only_side(code)
        return on_sides(labels, code, sides)

    def _only_side(self, code: str) -> frozenset[str]:
        """PCS has no value for a side that is not given, so the rest of the note is asked."""
        labels = self._sheet.labels
        side, witnesses = self._side_of_note
        return frozenset() if all(are_apart(labels, code, each) for each in witnesses) else side

    @cached_property
    def _side_of_note(self) -> tuple[frozenset[str], list[str]]:
        """With the codes whose mentions give it."""
        sheet = self._sheet
        for suggestions in self._accepted, sheet.named():
            sided = [
                s
                for s in suggestions
                if s.code not in PROCEDURES or has_sides(sheet.labels, s.code)
            ]
            if len(sides := sides_stated(sheet, [m for s in sided for m in s.current])) == 1:
                return sides, [s.code for s in sided if sides_stated(sheet, s.current)]
        return frozenset(), []
