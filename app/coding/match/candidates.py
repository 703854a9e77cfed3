"""Picks the labels worth scoring, and sets aside those that the note rules out."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np

from notecoder.arrays import Bools, Floats, Ints
from notecoder.coding.encounter import Encounter
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.facts import PROCEDURE, LabelFacts
from notecoder.coding.labels.space import MOST_FEW_SHOT_USES
from notecoder.coding.match.matches import Matches
from notecoder.coding.rank.network import UNREAD_LOGIT
from notecoder.text.assertion import (
    CONSIDERED,
    FAMILY,
    HYPOTHETICAL,
    NEGATED,
    OTHER_SENSE,
    PLANNED,
    SOMEONE_ELSE,
    UNCERTAIN,
)

Reason = Literal[
    "negated",
    "family",
    "hypothetical",
    "planned",
    "uncertain",
    "outpatient_procedure",
    "sex",
    "age",
    "historical",
    "combined",
    "other_record",
]
REASONS: tuple[Reason, ...] = get_args(Reason)
CODABLE = -1
NO_MATCH = -1
# A match of this quality is a plain mention of its code.
PLAIN_QUALITY = 0.7

_FROM_OVERLAP, _FROM_NETWORK, _FROM_SPANS, _FEWEST_RARE = 116, 16, 24, 36
_MOST_FROM_OVERLAP = 1024
_WORDS_AN_EXTRA_CANDIDATE = 24
_USES_WEIGHT, _NEARBY_WEIGHT = 0.04, 0.15
_LOG_COMMON_USES = np.log1p(20)
_LOG_FEW_USES = np.log1p(MOST_FEW_SHOT_USES + 0.5)


@dataclass(frozen=True)
class Candidates:
    labels: Ints
    best: Ints  # Each one's best row of `mentions`, or NO_MATCH.
    proposal: Floats  # The network's one-word logit.
    mentions: Matches  # The candidates' codable matches, best first.
    owner: Ints  # Each mention's candidate.
    dropped: Matches  # The matches that can't be coded, best first.
    reasons: Ints  # Why, as an index into REASONS.
    forbidden: Bools  # (labels,): by the setting, or by the age or sex that the caller gave.


def pick_candidates(
    matches: Matches,
    proposals: Floats,
    spotted: Ints,
    words: int,
    encounter: Encounter,
    knowledge: Knowledge,
) -> Candidates:
    facts, edits = knowledge.facts, knowledge.edits
    # In "scheduled for repair of her hernia", only the repair is still to come.
    plannable = knowledge.plannable[matches.label]
    matches = replace(matches, flags=np.where(plannable, matches.flags, matches.flags & ~PLANNED))
    outpatient = encounter.setting == "outpatient"
    barred = [
        (facts.role == PROCEDURE) & outpatient,
        edits.wrong_sex(encounter.sex),
        edits.wrong_age(encounter.age),
    ]
    unsure = CONSIDERED | UNCERTAIN * outpatient
    flags = (NEGATED, FAMILY | SOMEONE_ELSE, HYPOTHETICAL | OTHER_SENSE, PLANNED, unsure)
    causes = [matches.flags & flag > 0 for flag in flags] + [bar[matches.label] for bar in barred]
    reasons = np.select(causes, list(range(len(causes))), CODABLE)
    codable, dropped = matches.take(reasons == CODABLE), matches.take(reasons != CODABLE)

    quality, dropped_quality = (
        _best_quality(found, len(proposals)) for found in (codable, dropped)
    )
    # A stray partial match must not bring back a code that the note plainly denies.
    denied = (dropped_quality >= PLAIN_QUALITY) & (quality < 0.7 * dropped_quality)
    forbidden = np.logical_or.reduce(barred)
    allowed = facts.ranked & ~denied & ~forbidden & ~knowledge.without_form_on(encounter.date)

    # Near a plain match, the category's other common codes are what a coder would weigh next.
    nearby = np.zeros(len(quality), dtype=quality.dtype)
    np.maximum.at(nearby, facts.category[codable.label], codable.quality)
    nearby = nearby[facts.category]
    relative = (nearby > PLAIN_QUALITY) & (facts.log_uses > _LOG_COMMON_USES)
    matched: Ints = np.flatnonzero(allowed & ((quality > 0) | relative))
    priority = (
        quality[matched] + _NEARBY_WEIGHT * nearby[matched] + _USES_WEIGHT * facts.log_uses[matched]
    )
    matched = _by(priority, matched)
    room = min(_FROM_OVERLAP + words // _WORDS_AN_EXTRA_CANDIDATE, _MOST_FROM_OVERLAP)
    chosen = _first(matched, room, facts)
    allowed[chosen] = False
    proposed: Ints = np.flatnonzero(allowed & (proposals > UNREAD_LOGIT))
    proposed = _by(proposals[proposed] + 0.5 * facts.log_uses[proposed], proposed)
    labels = np.union1d(chosen, _first(proposed, _FROM_NETWORK, facts))
    allowed[labels] = False
    labels = np.union1d(labels, spotted[allowed[spotted]][:_FROM_SPANS])

    mentions = codable.take(np.isin(codable.label, labels))
    owner = labels.searchsorted(mentions.label)
    best = np.full(len(labels), NO_MATCH)
    mentioned, first_rows = np.unique(owner, return_index=True)
    best[mentioned] = first_rows
    return Candidates(
        labels,
        best,
        proposals[labels],
        mentions,
        owner,
        dropped,
        reasons[reasons != CODABLE],
        forbidden,
    )


def _best_quality(matches: Matches, labels: int) -> Floats:
    quality = np.zeros(labels, dtype=matches.quality.dtype)
    np.maximum.at(quality, matches.label, matches.quality)
    return quality


def _by(priority: Floats, labels: Ints) -> Ints:
    return labels[np.argsort(-priority, kind="stable")]


def _first(labels: Ints, room: int, facts: LabelFacts) -> Ints:
    """Rare codes have a list of their own, so common ones must not crowd them all out."""
    rare = labels[facts.log_uses[labels] < _LOG_FEW_USES]
    return np.union1d(labels[:room], rare[: min(_FEWEST_RARE, room // 3)])
