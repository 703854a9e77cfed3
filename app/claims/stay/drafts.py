"""Each document is read and ranked by itself, and then set in the one note of the stay."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from notecoder.arrays import Ints
from notecoder.claims.stay.chart import Chart, Entry
from notecoder.coding.analysis import Analysis, analyse
from notecoder.coding.coder import Coder, finished_worksheet
from notecoder.coding.conventions.draft import denials
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.sentences import Sentences
from notecoder.coding.conventions.suggestions import OUTRIGHT_EXACTNESS, SetAside, Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.coding.quotes import Quotes
from notecoder.runtime.interruption import stopping_point
from notecoder.text.layout import Layout
from notecoder.text.note import Note

# The rules take a note's opening, and the head of each section, for what it is about.
_FIRST = {"discharge_summary": 0, "history_and_physical": 1, "emergency": 2}
_OTHERS = 3
_GAP = 8  # In sentences and clauses, so that no rule takes two documents' for neighbours.
_LEAST_CHANCE = 0.003


@dataclass(frozen=True, eq=False)
class Draft:
    """One document before any rule has run. Its mentions have their places in the stay's note."""

    entry: Entry
    turn: int  # In the order of writing.
    words: range
    suggestions: list[Suggestion]
    set_aside: dict[str, SetAside]
    denials: dict[str, Mention]


@dataclass(frozen=True)
class Drafts:
    drafts: list[Draft]  # In the order of writing.
    quotes: Quotes
    sentences: Sentences
    terms: Ints
    copied: frozenset[int]  # The sentences that an earlier document has, word for word.
    leading: Worksheet  # The first document's, for what all of them share.


@dataclass(frozen=True)
class _Shift:
    characters: int = 0
    words: int = 0
    sentences: int = 0
    clauses: int = 0

    def past(self, note: Note) -> "_Shift":
        return _Shift(
            self.characters + len(note.text),
            self.words + len(note.words),
            self.sentences + int(note.sentence.max(initial=0)) + _GAP,
            self.clauses + int(note.clause.max(initial=0)) + _GAP,
        )

    def mention(self, mention: Mention) -> Mention:
        said = mention.attributes
        if said.cause or said.date:
            said = said._replace(cause=self._span(said.cause), date=self._span(said.date))
        return mention._replace(
            words=tuple(word + self.words for word in mention.words),
            sentence=mention.sentence + self.sentences,
            attributes=said,
        )

    def _span(self, span: range | None) -> range | None:
        return span and range(span.start + self.words, span.stop + self.words)


def draft_documents(coder: Coder, chart: Chart) -> Drafts:
    turns = sorted(enumerate(chart.used), key=lambda each: _place(*each))
    drafts, notes, terms, shifts, sheets = [], [], [], [_Shift()], list[Worksheet]()
    for turn, entry in turns:
        stopping_point()
        analysis = analyse(entry.content.text, chart.encounter, coder.knowledge, coder.network)
        sheet = finished_worksheet(analysis, coder.ranker, coder.knowledge, rules=())
        drafts.append(_draft(entry, turn, analysis, sheet, shifts[-1]))
        notes.append(analysis.matched_note.note)
        terms.append(analysis.matched_note.terms)
        shifts.append(shifts[-1].past(notes[-1]))
        sheets = sheets or [sheet]
    shifts.pop()
    note = _joined(notes, shifts)
    quotes = Quotes(note, [shift.characters for shift in shifts], [e.index for _, e in turns])
    drafts.sort(key=lambda draft: draft.turn)
    copied = frozenset(_copied(note, drafts))
    return Drafts(drafts, quotes, Sentences(note), np.concatenate(terms), copied, sheets[0])


def _place(turn: int, entry: Entry) -> tuple[int, int]:
    return _FIRST.get(entry.type, _OTHERS), turn


def _draft(entry: Entry, turn: int, analysis: Analysis, sheet: Worksheet, shift: _Shift) -> Draft:
    def moved(mentions: list[Mention]) -> list[Mention]:
        return list(map(shift.mention, mentions))

    return Draft(
        entry,
        turn,
        range(shift.words, shift.words + len(analysis.matched_note.terms)),
        [
            replace(s, mentions=moved(s.mentions), denial=s.denial and shift.mention(s.denial))
            for s in sheet.listed()
            if s.score > _LEAST_CHANCE or s.mentions[0].exactness > OUTRIGHT_EXACTNESS
        ],
        {
            code: each._replace(mentions=moved(each.mentions))
            for code, each in sheet.set_aside.items()
        },
        {sheet.labels.codes[label]: shift.mention(denial) for label, denial in denials(analysis)},
    )


def _joined(notes: list[Note], shifts: list[_Shift]) -> Note:
    placed = list(zip(notes, shifts, strict=True))
    return Note(
        "".join(note.text for note in notes),
        [word for note in notes for word in note.words],
        starts=np.concatenate([note.starts + shift.characters for note, shift in placed]),
        ends=np.concatenate([note.ends + shift.characters for note, shift in placed]),
        sentence=np.concatenate([note.sentence + shift.sentences for note, shift in placed]),
        clause=np.concatenate([note.clause + shift.clauses for note, shift in placed]),
        section=np.concatenate([note.section for note in notes]),
        flags=np.concatenate([note.flags for note in notes]),
        layout=Layout([], [], []),  # Only the reader needs it.
    )


def _copied(note: Note, drafts: list[Draft]) -> Iterator[int]:
    seen: set[tuple[str, ...]] = set()
    for draft in drafts:
        stopping_point()
        first, end = draft.words.start, draft.words.stop
        starts = first + np.flatnonzero(np.diff(note.sentence[first:end], prepend=-1))
        own = {a: tuple(note.words[a:b]) for a, b in pairwise([*starts.tolist(), end])}
        # What the summary repeats, it stands by.
        if not draft.entry.is_summary:
            yield from (int(note.sentence[start]) for start, words in own.items() if words in seen)
        seen.update(own.values())
