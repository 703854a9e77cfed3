"""One worksheet for the stay, on which the code system's rules see all its documents at once."""

from collections import defaultdict
from dataclasses import replace

from notecoder.claims.stay.drafts import Drafts
from notecoder.claims.stay.statements import Statement, statement
from notecoder.claims.stay.verdicts import DISPLACED, Verdict
from notecoder.claims.stay.weighing import Weighing
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.suggestions import SetAside, Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.runtime.interruption import stopping_point

# As many as one long note has. They bound the time that the rules take.
_MOST_SUGGESTIONS, _MOST_SET_ASIDE, _MOST_MENTIONS = 1100, 500, 12
_LEAST_LISTED = 0.05
# A mention this much weaker than a code's best is not evidence for it.
_WEAKEST_SHARE = 0.75
_CORROBORATION = 0.5

Weighed = tuple[Statement, Verdict]


def merged_worksheet(drafts: Drafts) -> Worksheet:
    statements = []
    for draft in drafts.drafts:
        stopping_point()
        statements += [statement(drafts, draft, suggestion) for suggestion in draft.suggestions]
    weighing = Weighing(drafts, statements)
    by_code: defaultdict[str, list[Weighed]] = defaultdict(list)
    inherited: defaultdict[str, list[Statement]] = defaultdict(list)
    for said in statements:
        stopping_point()
        verdict = weighing.verdict(said)
        by_code[said.code].append((said, verdict))
        if verdict.heir and drafts.leading.recommends(said.suggestion):
            inherited[verdict.heir].append(said)
    set_aside = _set_aside(drafts)
    suggestions = []
    for code, weighed in by_code.items():
        stopping_point()
        for said, verdict in weighed:
            if verdict.aside and drafts.leading.recommends(said.suggestion):
                mentions = [verdict.denial] if verdict.denial else said.suggestion.mentions
                set_aside[code] = SetAside(verdict.aside, mentions)
        merged = _merged(drafts, weighed, inherited[code])
        if merged and (code not in set_aside or merged.score > _LEAST_LISTED):
            set_aside.pop(code, None)
            suggestions.append(merged)
    suggestions.sort(key=lambda suggestion: -suggestion.score)
    return replace(
        drafts.leading,
        sentences=drafts.sentences,
        suggestions={each.code: each for each in suggestions[:_MOST_SUGGESTIONS]},
        set_aside=dict(list(set_aside.items())[:_MOST_SET_ASIDE]),
        moves={},
    )


def _set_aside(drafts: Drafts) -> dict[str, SetAside]:
    """The last word on each."""
    found: dict[str, SetAside] = {}
    for draft in reversed(drafts.drafts):
        for code, entry in draft.set_aside.items():
            found.setdefault(code, entry)
    return found


def _merged(
    drafts: Drafts, weighed: list[Weighed], inherited: list[Statement]
) -> Suggestion | None:
    kept = [each for each in weighed if not each[1].aside]
    if not kept:
        return None
    kept.sort(key=lambda each: -each[0].score * each[1].weight)
    best, verdict = kept[0]
    score = best.score * verdict.weight
    # What is copied forward has been counted once already.
    others = (s.score for s, v in kept[1:] if v.weight == 1 and _is_fresh(s, best))
    score += (1 - score) * _CORROBORATION * next(others, 0) * (verdict.weight == 1)
    sources = [
        said for said, v in kept if said is best or v.weight > DISPLACED or _adds_detail(said, kept)
    ]
    mentions = _mentions(drafts, sources, best)
    mentions += [mention for said in inherited[:2] for mention in said.suggestion.mentions[:1]]
    is_overruled = verdict.why is not None and score < drafts.leading.threshold
    return replace(
        best.suggestion,
        score=score,
        mentions=mentions,
        rule=verdict.why if is_overruled else None,
        overruled=is_overruled,
    )


def _adds_detail(said: Statement, kept: list[Weighed]) -> bool:
    """Such as the side, to what a clinician diagnosed."""
    return said.is_result and said.is_diagnosis and not kept[0][0].is_result


def _is_fresh(said: Statement, best: Statement) -> bool:
    is_repeat = said.is_copied or best.is_copied
    return said.suggestion.is_named and not (is_repeat or said.is_result or said.is_hedged)


def _mentions(drafts: Drafts, sources: list[Statement], best: Statement) -> list[Mention]:
    """The most telling document's first. Each has a turn before any has a second."""
    if best.is_procedure:
        sources = [
            s for s in sources if s.draft.entry.type == "operative" and s.score > _LEAST_LISTED
        ] or sources
    least = _WEAKEST_SHARE * sources[0].suggestion.mentions[0].quality
    sources = [s for s in sources if s is sources[0] or s.suggestion.mentions[0].quality > least]
    sources.sort(key=lambda s: (s.is_result, s.is_hedged, not s.draft.entry.is_summary))
    placed = [
        (turn, place, mention)
        for place, said in enumerate(sources)
        for turn, mention in enumerate(said.suggestion.mentions)
    ]
    fresh = [each for each in placed if each[2].sentence not in drafts.copied] or placed
    return [mention for _, _, mention in sorted(fresh, key=lambda each: each[:2])[:_MOST_MENTIONS]]
