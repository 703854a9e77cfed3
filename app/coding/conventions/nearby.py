"""A detail that stands in a sentence or form line of its own, next to the condition's name."""

import re
from collections.abc import Container, Iterable, Iterator

from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.sentences import Found
from notecoder.coding.conventions.worksheet import Worksheet

_BEFORE, _AFTER = 2, 4  # In sentences.
_MOST_PLACES = 4
_LABELS = frozenset(
    """side laterality site location stage type subtype severity acuity class grade status course
    level depth eye ear pattern episode classification""".split()
)
# After any other word, an adjective has a subject of its own, as in "Pain is severe".
_LEADS = _LABELS | frozenset(
    """it its this these they that he she is was are were has have had been be remains remain now
    still currently current today symptoms disease attacks episodes a an the in on at of as and to
    with by only both i we would call consider considered classified graded felt become became
    complicated complication complications affected affects involves involved acute chronic mild
    having moderate severe systolic diastolic left right recurrent""".split()
)
# Before any other word, it describes that word, as in "severe pain".
_TRAILS = frozenset(
    """and but in on at for with without by since despite now only type side sided today as to per
    because due after from is was rather one ear eye""".split()
)
# These can be said of few things, so they need no subject.
_TELLING = re.compile(
    r"remission|stage|class|intractable|paroxysmal|\w persistent|stolic|ejection"
    r"|agitat|combative|wandering|sundowning|tissue|relapse|eschar"
)


def said_nearby(
    sheet: Worksheet, pattern: str, mentions: Iterable[Mention], own: Container[str]
) -> Iterator[Found]:
    """It reads on until the note names a condition whose code is outside `own`."""
    taken: set[int] | None = None
    for mention in list(mentions)[:_MOST_PLACES]:
        for sentence in sheet.neighbours(mention, _BEFORE, _AFTER):
            for found in sheet.search(pattern, sentence, reach=0):
                if taken is None:
                    taken = words_of_others(sheet, own)
                if _is_about(sheet, found, sentence, mention, taken):
                    yield found


def words_of_others(sheet: Worksheet, own: Container[str]) -> set[int]:
    accepted = sheet.accepted()
    ours = {w for s in accepted if s.code in own for m in s.mentions for w in m.words}
    return {w for s in accepted for m in s.mentions if m.quality for w in m.words} - ours


def _is_about(
    sheet: Worksheet, found: Found, sentence: Mention, mention: Mention, taken: set[int]
) -> bool:
    sentences, (match, cue) = sheet.sentences, found
    start, end = cue.words[0], cue.words[-1] + 1
    if cue.is_past and not mention.is_past and "remission" not in match[0]:
        return False
    opening = sentences.text(range(sentence.words[0], end)).split()
    # "It is on the left heel" gives a side, though a noun follows.
    is_placed = opening[-1] in ("left", "right") and opening[0] in ("it", "site", "location")
    if (
        end <= sentence.words[-1]
        and not is_placed
        and sentences.in_one_clause(end - 1, end)
        and sentences.text(range(end, end + 1)) not in _TRAILS
    ):
        return False
    is_form_line = opening[0] in _LABELS
    if start < mention.words[0]:
        # A line that follows another condition's name is that condition's.
        earlier = sheet.neighbours(mention, _BEFORE + 1, 0)
        return is_form_line and all(taken.isdisjoint(other.words) for other in earlier)
    is_telling = bool(_TELLING.search(match[0]))
    own_end = sentences.around(mention).stop
    passed = range(own_end if is_telling else mention.words[-1] + 1, end)
    if not taken.isdisjoint(word for word in passed if word not in mention.words):
        return False
    lead = opening[: start - sentence.words[0]]
    return is_telling or _LEADS.issuperset(lead[lead.index("it") :] if "it" in lead else lead)
