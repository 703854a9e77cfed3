"""Drafts a worksheet from a note's ranked candidates, before any rule has run."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from notecoder.arrays import Bools, Floats
from notecoder.coding.analysis import Analysis
from notecoder.coding.conventions.attributes import AttributeReader
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.sentences import Sentences
from notecoder.coding.conventions.suggestions import OUTRIGHT_EXACTNESS, SetAside, Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.space import LabelSpace
from notecoder.coding.match.candidates import PLAIN_QUALITY, REASONS
from notecoder.coding.match.lexicon import NO_LABEL
from notecoder.coding.match.matches import ABSENT, Matches, turn_in_group
from notecoder.reader.answers import Status
from notecoder.reader.reading import Reading
from notecoder.runtime.interruption import stopping_point
from notecoder.text.assertion import HISTORICAL, NEGATED
from notecoder.text.note import Note

# A mention this much weaker than a code's best is not evidence for it.
_WEAKEST_SHARE, _WEAKEST = 0.75, 0.4
_MOST_MENTIONS = 8
_LEAST_WEIGHT = 3
_LIKELY, _UNLIKELY = 0.2, 0.01
_ROWS_AT_ONCE = 5000


@dataclass(frozen=True)
class _Marked:
    labels: LabelSpace
    marks: Bools

    def __contains__(self, code: object) -> bool:
        return bool(self.marks[self.labels.index[str(code)]])


def draft_worksheet(
    analysis: Analysis, chances: Floats, threshold: float, knowledge: Knowledge
) -> Worksheet:
    candidates, labels = analysis.candidates, knowledge.labels
    note = analysis.matched_note.note
    sentences = Sentences(note)
    mentions: list[list[Mention]] = [[] for _ in candidates.labels]
    found = candidates.mentions
    best = candidates.best[candidates.owner]
    kept = (found.quality >= _WEAKEST_SHARE * found.quality[best]) & (found.quality >= _WEAKEST)
    kept[best] = True
    kept[kept] = turn_in_group(candidates.owner[kept]) < _MOST_MENTIONS
    for owner, mention in zip(
        candidates.owner[kept].tolist(), _mentions(found.take(kept), note), strict=True
    ):
        mentions[owner].append(mention)
    suggestions = {
        labels.codes[label]: Suggestion(
            labels.codes[label],
            chance,
            matched or [sentences.mention(range(peak, peak + 1))._replace(quality=0, exactness=0)],
            partner=None if partner == NO_LABEL else labels.codes[partner],
        )
        for label, chance, matched, peak, partner in zip(
            candidates.labels.tolist(),
            chances.tolist(),
            mentions,
            analysis.scores.peaks.tolist(),
            analysis.placements.partners.tolist(),
            strict=True,
        )
    }
    forbidden = _Marked(labels, candidates.forbidden)
    sheet = Worksheet(sentences, analysis.encounter, knowledge, forbidden, threshold, suggestions)
    note_attributes(sheet, note, analysis.matched_note.reading)
    _note_denials(sheet, analysis)
    _note_dropped(sheet, analysis, knowledge)
    return sheet


def note_attributes(sheet: Worksheet, note: Note, reading: Reading) -> None:
    suggestions = sheet.suggestions.values()
    # What is over scores low, but keeps its own date.
    likely = (s for s in suggestions if s.score > _LIKELY or (s.is_named and s.is_past))
    named = {w for s in likely for m in s.mentions for w in m.words}
    reader = AttributeReader(note, sheet.sentences, reading, named)
    past = reading.chances[:, Status.PAST].tolist()
    for suggestion in (s for s in suggestions if s.is_named or s.score > _UNLIKELY):
        stopping_point()
        suggestion.mentions = [
            m._replace(attributes=reader.read(m), past_chance=min(past[w] for w in m.words))
            if m.quality
            else m
            for m in suggestion.mentions
        ]


def _note_denials(sheet: Worksheet, analysis: Analysis) -> None:
    for label, denial in denials(analysis):
        if suggestion := sheet.suggestions.get(sheet.labels.codes[label]):
            suggestion.denial = denial


def denials(analysis: Analysis) -> Iterator[tuple[int, Mention]]:
    """Each label that the note plainly denies, and the last place where it does."""
    dropped = analysis.candidates.dropped
    rows = np.flatnonzero((dropped.flags & NEGATED > 0) & (dropped.quality > PLAIN_QUALITY))
    rows = rows[np.argsort(-dropped.first[rows], kind="stable")]
    last = dropped.take(rows[turn_in_group(dropped.label[rows]) == 0])
    return zip(last.label.tolist(), _mentions(last, analysis.matched_note.note), strict=True)


def _note_dropped(sheet: Worksheet, analysis: Analysis, knowledge: Knowledge) -> None:
    """Each plain mention that can't be coded is reported under the one code that fits it best."""
    dropped = analysis.candidates.dropped
    plain = (dropped.exactness > OUTRIGHT_EXACTNESS) & (dropped.weight > _LEAST_WEIGHT)
    # Under a relative's name every disease also matches its "history of" code.
    plain &= knowledge.lexicon.own_flags[dropped.phrase] & HISTORICAL == 0
    priority = (
        dropped.weight * dropped.exactness * (1 + 0.02 * knowledge.facts.log_uses[dropped.label])
    )
    priority /= 1 + 0.1 * (knowledge.lexicon.better_sourced_labels[dropped.phrase] > 0)
    rows = np.flatnonzero(plain)[np.argsort(-priority[plain], kind="stable")]
    taken: set[int] = set()
    mentions = _mentions(dropped.take(rows), analysis.matched_note.note)
    for row, mention in zip(rows.tolist(), mentions, strict=True):
        code = sheet.labels.codes[dropped.label[row]]
        if taken.isdisjoint(mention.words) and code not in sheet.suggestions:
            reason = REASONS[analysis.candidates.reasons[row]]
            entry = sheet.set_aside.setdefault(code, SetAside(reason, []))
            if entry.reason == reason:
                entry.mentions.append(mention)
        taken.update(mention.words)


def _mentions(matches: Matches, note: Note) -> Iterator[Mention]:
    columns = (matches.positions, matches.flags, matches.quality, matches.exactness)
    places = (note.sentence[matches.first], note.section[matches.first])
    for first in range(0, len(matches), _ROWS_AT_ONCE):
        stopping_point()
        some = (column[first : first + _ROWS_AT_ONCE].tolist() for column in columns + places)
        for positions, *rest in zip(*some, strict=True):
            yield Mention(tuple(sorted({*positions} - {ABSENT})), *rest)
