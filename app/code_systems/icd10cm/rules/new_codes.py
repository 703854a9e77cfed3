"""Codes too new for the ranker to have learned, which the note names all the same."""

import re

from notecoder.code_systems.icd10cm.code_sets import SYMPTOMS, CodeSet
from notecoder.code_systems.icd10cm.notation import category
from notecoder.code_systems.icd10cm.twins import without_details
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.coding.match.candidates import PLAIN_QUALITY

# The other chapters' codes depend on more than a name.
_BY_NAME = CodeSet("A00-N99 O00 Q00-R99 QA1 U00-U85 Z77")
_ASIDE = re.compile(
    r"\([^)]*\)|\[[^]]*\]|, (?:unspecified|not elsewhere).*"
    r"|without (?:intra.*|complications)|^contact with and "
)
_SAYS_NOTHING = frozenset("unspecified of the and or in to with s syndrome disease".split())
_LEAST_STEM = 5  # In letters.
_REACH = 3
_LEARNED_UNTIL = "2024-10-01"  # The counts of use say little or nothing of later codes.
_WHOLE = 0.95
_WHY = "The note names it, and it has had a code of its own since {}."


@rule(Step.SINGLE_OUT)
def newer_code_named(sheet: Worksheet) -> None:
    labels, date = sheet.labels, sheet.encounter.date
    for new in sheet.matched(_BY_NAME):
        since = labels.lifetimes.get(new.code, [""])[0]
        if since < _LEARNED_UNTIL or new.overruled or not labels.is_valid(new.code, date):
            continue
        said = [m for m in new.current if _is_whole(m) or _spells(sheet, m, new.code)]
        rivals = [
            s
            for s in sheet.accepted()
            if s is not new and any(m.overlaps(n) for m in said for n in s.mentions)
        ]
        before = {category(code) for code in labels.stand_ins.get(new.code, ())}
        older = [s for s in rivals if category(s.code) in before and _is_all_in(sheet, s, new)]
        if older:
            sheet.replace(older, new.code, _WHY.format(since))
        elif said and not rivals and _is_overlooked(sheet, new):
            sheet.derive(new.code, [], said, _WHY.format(since))


def _is_whole(mention: Mention) -> bool:
    return mention.exactness > _WHOLE and mention.quality > PLAIN_QUALITY


def _is_overlooked(sheet: Worksheet, new: Suggestion) -> bool:
    """A symptom is often named and rightly left out."""
    is_unused = all(map(sheet.labels.is_rare, sheet.labels.twins(new.code)))
    return is_unused and new.code not in SYMPTOMS and _is_whole(new.mentions[0])


def _is_all_in(sheet: Worksheet, older: Suggestion, new: Suggestion) -> bool:
    """The new title says more than the old, and holds all that the note says of the old."""
    said = " ".join(sheet.sentences.text(range(w, w + 1)) for w in older.mentions[0].words)
    title, best = sheet.labels.title(older.code), new.mentions[0]
    is_renamed = _is_whole(best) and set(best.words) >= set(older.mentions[0].words)
    if _holds(title, _name(sheet, new.code)):
        return False
    if _spells(sheet, best, new.code):
        return is_renamed or _holds(sheet.labels.title(new.code), said)
    return is_renamed and ("Other" in title or len(best.words) > len(older.mentions[0].words))


def _spells(sheet: Worksheet, mention: Mention, code: str) -> bool:
    near = sheet.sentences.text(sheet.sentences.around(mention, _REACH))
    name = _name(sheet, code)
    return "other" not in _words(name) and _holds(near, name)


def _name(sheet: Worksheet, code: str) -> str:
    return _ASIDE.sub("", without_details(code, sheet.labels.title(code)))


def _holds(text: str, phrase: str) -> bool:
    """It has each of the phrase's words, or a longer form, as "ethmoidal" is of "ethmoid"."""
    words = _words(text)
    return all(
        word in words or (len(word) >= _LEAST_STEM and any(w.startswith(word) for w in words))
        for word in _words(phrase)
    )


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z\d]+", text.lower())) - _SAYS_NOTHING
