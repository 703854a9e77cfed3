"""The site or kind that sharpens an unspecified code, where it stands away from the name."""

import re

from notecoder.code_systems.icd10cm.code_sets import SYMPTOMS, CodeSet, code_set
from notecoder.code_systems.icd10cm.notation import category
from notecoder.code_systems.icd10cm.twins import without_details, without_side
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

# The chapters' own rules settle the rest.
_SHARPENED = CodeSet(
    "A00-A39 B00-B89 C00-C76 C81-E07 E15-E65 E67-E88 F20-F29 F34-H95 I26-I49 I51-I62 I65-I68 "
    "I70-J06 J20-J43 J47-J95 K00-L88 L90-L96 M00-M24 M26-N17 N20-N99 Q00-Q99 T20-T25"
)
_CONDITIONS = CodeSet("A00-T88")
_NOT_ASKED = re.compile(r"\([^)]*\)|\[[^]]*\]|without [^,]*|, (?:initial|not) .*")
_SAYS_NOTHING = frozenset(
    "unspecified of the and or in at with s type site part region predominantly disease".split()
)
# A title's word, and the others that notes use for it.
_ALSO_SAID = {
    "small": "small|ileum|ileal|jejunum",
    "large": "large|colon|colonic",
    "intestine": "intestine|bowel|ileum|ileal|jejunum|colon|colonic",
    "second": "second|2nd|partial thickness",
    "third": "third|3rd|full thickness",
    "first": "first|1st",
    "pyloric": "pyloric|antrum|antral",
    "antrum": "antrum|antral",
    "degree": "degree|thickness",
}
_LEAST_CHANCE = 0.001
_AFTER, _MOST_PLACES = 2, 2  # In sentences.


@rule(Step.SINGLE_OUT)
def kind_stated_nearby(sheet: Worksheet) -> None:
    """The sibling must be a candidate, and each word that its title adds must be affirmed."""
    for vague in sheet.accepted(_SHARPENED):
        family = code_set(category(vague.code))
        is_vague = "unspecified" in sheet.labels.title(vague.code).lower()
        if not is_vague or sheet.accepted(family) != [vague] or not vague.current:
            continue
        own = _words(sheet, vague.code)
        others = {
            mention.sentence
            for s in sheet.accepted(_CONDITIONS)
            if s is not vague and s.code not in SYMPTOMS
            for mention in s.mentions
        }
        about = []
        for mention in (m for m in vague.current[:_MOST_PLACES] if m.sentence not in others):
            for sentence in sheet.neighbours(mention, 0, _AFTER):
                if sentence.sentence in others:
                    break
                about.append(sentence)
        stated: dict[Suggestion, list[Mention]] = {}
        for sibling in sheet.listed(family) if about else []:
            if sibling.score < _LEAST_CHANCE:
                break
            added = _words(sheet, sibling.code) - own
            found = [sheet.find(_ALSO_SAID.get(w, f"{w}s?"), *about) for w in added]
            if added and "other" not in added and all(m and not m.is_past for m in found):
                stated[sibling] = sorted(filter(None, found), key=lambda m: m.words)
        if stated:
            best = max(stated, key=lambda s: len(stated[s]))
            sheet.replace([vague], best.code, "The note goes on to give its site or kind.")
            # The side may stand with the site.
            for sharpened in sheet.accepted({best.code}):
                sharpened.mentions = [*vague.mentions, *stated[best]]


def _title(sheet: Worksheet, code: str) -> str:
    return without_side(without_details(code, sheet.labels.title(code))).lower()


def _words(sheet: Worksheet, code: str) -> set[str]:
    return set(re.findall(r"\w+", _NOT_ASKED.sub("", _title(sheet, code)))) - _SAYS_NOTHING
