"""A claim's codes against its text: which to take off, which to sharpen, and which to add."""

import re
from collections.abc import Iterator
from itertools import compress

from notecoder.claims.checks.exclusions import clashes
from notecoder.claims.checks.reply import Finding
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.report import Worked
from notecoder.runtime.interruption import stopping_point
from notecoder.text.assertion import NOT_THE_CASE
from notecoder.text.note import Note

# A coder's own choice outweighs a doubt of the model's, in either direction.
_LIKELY, _POSSIBLE = 0.65, 0.02
_PLAIN_QUALITY = 0.6
_VAGUE = re.compile(r"\b(?:unspecified|without|uncomplicated|not otherwise|nos)\b", re.IGNORECASE)
_SIDE = re.compile(r"\b(?:left|right|bilateral)\b", re.IGNORECASE)
_UNTOLD = re.compile(r"\bwithout .*|, (?:\w+ encounter|[\w ]+ approach).*|\([^)]*\)")
_STEM, _LEAST_SHARE = 5, 0.5  # A word is known by its first letters.
_FILLER = frozenset(
    "unspe other speci with disea disor encou elsew class left right site from".split()
)
_SET_ASIDE = {
    "negated": "The text denies it",
    "family": "The text gives it as someone else's",
    "hypothetical": "The text gives it only as a possibility or a risk",
    "planned": "The text gives it only as planned",
    "uncertain": "The text leaves it uncertain, and an outpatient's is then not coded",
    "historical": "The text gives it as over",
    "other_record": "It belongs on another patient's record",
}


def against_text(worked: Worked, codes: list[str]) -> Iterator[Finding]:
    sheet = worked.sheet
    unclaimed = [found for found in sheet.accepted() if found.code not in codes]
    used, words = set[str](), _affirmed_words(worked.quotes.note)
    for code in codes:
        stopping_point()
        own = sheet.suggestions.get(code)
        if not (own and sheet.recommends(own)):
            rivals = [found for found in unclaimed if _is_rival(worked, code, found)]
            used.update(rival.code for rival in rivals)
            finding = (
                _replaced(worked, code, rivals) if rivals else _unsupported(worked, code, words)
            )
            if finding:
                yield finding
    diagnoses = [code for code in codes if sheet.knowledge.kind_of(code) == "diagnosis"]
    for found in unclaimed:
        stopping_point()
        if found.score >= _LIKELY and found.code not in used and _fits(worked, found, diagnoses):
            message = f"The text supports {_named(worked, found.code)}, which the claim lacks."
            yield _finding(worked, "missed", found.code, message, found.mentions)


def _is_rival(worked: Worked, code: str, found: Suggestion) -> bool:
    """They would be two codes for one condition."""
    sheet = worked.sheet
    if sheet.knowledge.kind_of(code) != sheet.knowledge.kind_of(found.code):
        return False
    own = sheet.suggestions.get(code) or sheet.set_aside.get(code)
    places = [m for m in (own.mentions if own else ()) if m.quality > _PLAIN_QUALITY]
    shares_words = any(m.overlaps(n) for m in places for n in found.mentions)
    return shares_words or _category(worked, code) == _category(worked, found.code)


def _replaced(worked: Worked, code: str, rivals: list[Suggestion]) -> Finding | None:
    sheet, title = worked.sheet, worked.sheet.labels.title
    own = sheet.suggestions.get(code)
    for rival in (rival for rival in rivals if rival.score >= _LIKELY):
        better = _named(worked, rival.code)
        are_twins = rival.code in sheet.labels.twins(code)
        sides = [_SIDE.findall(title(each).lower()) for each in (code, rival.code)]
        gained = _vagueness(title(code)) - _vagueness(title(rival.code))
        is_other = title(rival.code).startswith("Other") and not are_twins
        if (gained > 0 and not (is_other and own and own.is_named)) or (
            are_twins and sides[1] and not sides[0]
        ):
            message = f"The text supports {better}, which says more than {code}."
            return _finding(worked, "more_specific", code, message, rival.mentions, rival.code)
        is_other_side = are_twins and sides[0] != sides[1]
        if is_other_side or (gained < 0 and not (own and own.is_named)):
            message = f"The text supports {better}, and not {_named(worked, code)}."
            return _finding(worked, "unsupported", code, message, rival.mentions, rival.code)
    return None


def _unsupported(worked: Worked, code: str, words: set[str]) -> Finding | None:
    sheet, named = worked.sheet, _named(worked, code)
    category = _category(worked, code)
    kin = [s for s in sheet.listed() if _category(worked, s.code) == category]
    own = sheet.suggestions.get(code)
    if own and own.overruled and own.rule:
        message = f"{named} is mentioned, but is not coded here. {own.rule}"
        return _finding(worked, "unsupported", code, message, own.mentions)
    chance = sum(s.score for s in kin)
    aside = [
        (other != code, _SET_ASIDE[entry.reason], entry.mentions)
        for other, entry in sheet.set_aside.items()
        if entry.reason in _SET_ASIDE and _is_near(worked, code, other)
    ]
    if aside and chance < sheet.threshold / 2:
        _, why, mentions = min(aside, key=lambda found: found[0])
        return _finding(worked, "unsupported", code, f"{why}: {named}.", mentions)
    is_matched = any(s.mentions[0].quality > _PLAIN_QUALITY for s in kin)
    if chance < _POSSIBLE and not is_matched and not _has_words_of(worked, code, words):
        return _finding(worked, "unsupported", code, f"Nothing in the text bears out {named}.", [])
    return None


def _is_near(worked: Worked, code: str, other: str) -> bool:
    """What the text says of `other` holds for `code` too."""
    labels, parent = worked.sheet.labels, worked.sheet.knowledge.facts.parent
    if other in labels.twins(code):
        return True
    is_wider = _vagueness(labels.title(other)) > 0
    are_siblings = parent[labels.index[code]] == parent[labels.index[other]]
    return _category(worked, code) == _category(worked, other) and (is_wider or bool(are_siblings))


def _affirmed_words(note: Note) -> set[str]:
    affirmed = compress(note.words, (note.flags & NOT_THE_CASE == 0).tolist())
    return {word[:_STEM] for word in affirmed}


def _has_words_of(worked: Worked, code: str, words: set[str]) -> bool:
    """The model misses some codes whose titles the text all but spells out."""
    title = _UNTOLD.sub("", worked.sheet.labels.title(code).lower())
    wanted = {word[:_STEM] for word in re.findall("[a-z]{4,}", title)} - _FILLER
    found = wanted & words
    return len(found) > 1 and len(found) >= _LEAST_SHARE * len(wanted)


def _fits(worked: Worked, found: Suggestion, diagnoses: list[str]) -> bool:
    """Adding it would break no rule of the claim as it stands."""
    knowledge = worked.sheet.knowledge
    if knowledge.kind_of(found.code) != "diagnosis":
        return True
    kept = [code for code in diagnoses if code in worked.sheet.suggestions]
    return not any(
        clash.severity == "error"
        for code in kept
        for clash in clashes(knowledge, [code, found.code])
    )


def _vagueness(title: str) -> int:
    return len(_VAGUE.findall(title))


def _category(worked: Worked, code: str) -> int:
    sheet = worked.sheet
    return int(sheet.knowledge.facts.category[sheet.labels.index[code]])


def _named(worked: Worked, code: str) -> str:
    return f"{code} ({worked.sheet.labels.title(code)})"


def _finding(
    worked: Worked, kind: str, code: str, message: str, mentions: list[Mention], *suggested: str
) -> Finding:
    return Finding(
        kind=kind,
        severity="warning",
        codes=[code],
        message=message,
        suggested=list(suggested),
        evidence=worked.quotes.evidence(mentions),
    )
