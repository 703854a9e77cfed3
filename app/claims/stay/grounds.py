"""What the documents show of which diagnosis, after study, led to the admission."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from notecoder.claims.stay.chart import Chart
from notecoder.claims.stay.drafts import Draft, Drafts
from notecoder.claims.stay.weighing import last_word
from notecoder.coding.conventions.precedence import arose_in_hospital
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Ground, Worksheet
from notecoder.coding.labels.facts import DIAGNOSIS
from notecoder.coding.rank.rivalry import related
from notecoder.text.assertion import NEGATED
from notecoder.text.sections import SECTION

_PRINCIPAL = re.compile(
    r"\b(?:princip(?:al|le)|primary|main) (?:\w+ )?(?:diagnos[ie]s|dx|problem)"
    r"|^[ \t]*+(?:principal|primary)[ \t]*+:",
    re.IGNORECASE | re.MULTILINE,
)
_FINAL, _ASSESSMENT = SECTION["discharge_diagnoses"], SECTION["assessment"]
_ADMITTING = SECTION["admission_diagnoses"]
_PROSE = SECTION["hospital_course"], SECTION["none"]
_ADMITTED_FOR = r"(?:admitted|hospitalized) (?:\w+ ){0,5}?(?:for|with)|reason for admission"
_CALLED_THE_REASON = (
    r"(?:was|is) the (?:\w+ )?(?:reason|cause) (?:for|of) (?:\w+ )?(?:admission|hospitalization)"
)
_REACH = 12  # In words.
_SELDOM = 0.1  # Of a code's uses, those where it leads.
_SOON = datetime.timedelta(1)

# In the units of a system's claim order, where heading a note's final diagnoses is worth about 2.
_NAMED = Ground(6.0, "The discharge summary names it as the principal diagnosis.")
_LISTED = Ground(2.0, "It heads the discharge summary's diagnoses that were there on admission.")
_LAST = Ground(2.5, "With no discharge summary, it heads the last assessment.")
_STATED = Ground(1.5, "The discharge summary gives it as the reason for the admission.")
_TOLD = Ground(1.0, "The last account of the stay begins with it.")
_ADMITTED = Ground(1.0, "It accounts for the first problem on admission.")
_BACKGROUND = Ground(-2.0, "It is a chronic disease that seldom leads to an admission.")
_OPERATED = Ground(1.5, "The operation at the start of the stay was for it.")
_OF_A_VISIT = {
    _LISTED: "It heads the final diagnoses.",
    _LAST: "It heads the last assessment.",
    _STATED: "The summary gives it as the reason for the visit.",
    _TOLD: "The last account of the visit begins with it.",
    _ADMITTED: "It accounts for the first problem on arrival.",
    _OPERATED: "The operation was for it.",
}


def grounds_of(sheet: Worksheet, chart: Chart, drafts: Drafts) -> dict[str, list[Ground]]:
    grounds = defaultdict(list)
    for ground, heads in _heads(sheet, chart, drafts):
        for code in next(filter(None, (_outcomes(sheet, head) for head in heads)), []):
            why = _OF_A_VISIT.get(ground, ground.why) if sheet.is_outpatient else ground.why
            grounds[code].append(Ground(ground.worth, why))
    for problem in sheet.accepted():
        if _is_background(sheet, problem) and _NAMED not in grounds[problem.code]:
            grounds[problem.code].append(_BACKGROUND)
    return {code: found for code, found in grounds.items() if found}


def _heads(
    sheet: Worksheet, chart: Chart, drafts: Drafts
) -> Iterator[tuple[Ground, list[Suggestion]]]:
    """Each ground, and the problems that could have it, in the order of their list."""
    note = drafts.quotes.note
    for last in last_word(drafts)[-1:]:
        if listed := _listed(sheet, last, _FINAL) or _listed(sheet, last, _ASSESSMENT):
            yield _LISTED if last.entry.is_summary else _LAST, listed
        else:
            yield _TOLD, [s for part in _PROSE for s in _listed(sheet, last, part)]
        if last.entry.is_summary:
            called = _called_the_reason(sheet, last)
            yield (_NAMED, called) if called else (_STATED, _admitted_for(sheet, last)[:1])
        if last.entry.is_summary and (label := _PRINCIPAL.search(last.entry.content.text)):
            start = drafts.quotes.starts[list(drafts.quotes.documents).index(last.entry.index)]
            word = int(note.starts.searchsorted(start + label.end()))
            if word in last.words:
                yield (
                    _NAMED,
                    _listed(
                        sheet,
                        last,
                        int(note.section[word]),
                        range(word, min(word + _REACH, last.words.stop)),
                    )[:1],
                )
    for kind in ("history_and_physical", "emergency"):
        if first := next((d for d in drafts.drafts if d.entry.type == kind), None):
            sections = (_ADMITTING, _ASSESSMENT, _FINAL)
            yield _ADMITTED, [s for part in sections for s in _listed(sheet, first, part)][:1]
            break
    for operation in [d for d in drafts.drafts if d.entry.type == "operative"][:1]:
        day = operation.entry.date
        if day and chart.admitted and day - chart.admitted <= _SOON:
            listed = _listed(sheet, operation, _FINAL) or _listed(sheet, operation, _ADMITTING)
            yield _OPERATED, listed[:1]


def _listed(
    sheet: Worksheet, draft: Draft, section: int | None, span: range | None = None
) -> list[Suggestion]:
    roles = sheet.knowledge.facts.role
    span = draft.words if span is None else span
    places = {
        s: min(words)
        for s in draft.suggestions
        if sheet.recommends(s) and roles[sheet.labels.index[s.code]] == DIAGNOSIS
        if (
            words := [
                m.words[0]
                for m in s.mentions
                if section in (None, m.section) and m.words[0] in span
            ]
        )
    }
    # "A man with hypertension and diabetes, who has pneumonia."
    return sorted(places, key=lambda s: (_is_background(sheet, s), places[s]))


def _is_background(sheet: Worksheet, problem: Suggestion) -> bool:
    knowledge = sheet.knowledge
    leads = knowledge.facts.principal_share[knowledge.stem_label(problem.code)]
    return problem.code in knowledge.system.course.lasting and bool(leads < _SELDOM)


def _admitted_for(sheet: Worksheet, draft: Draft) -> list[Suggestion]:
    for _, cue in sheet.sentences.search(_ADMITTED_FOR, draft.words):
        span = range(cue.words[-1] + 1, sheet.sentences.around(cue, _REACH).stop)
        return _listed(sheet, draft, None, span)
    return []


def _called_the_reason(sheet: Worksheet, draft: Draft) -> list[Suggestion]:
    """The last that is named before "... was the reason for admission"."""
    for _, cue in sheet.sentences.search(_CALLED_THE_REASON, draft.words):
        span = range(sheet.sentences.around(cue, _REACH).start, cue.words[0])
        named = _listed(sheet, draft, None, span)
        ends = {s: max(w for m in s.mentions for w in m.words if w in span) for s in named}
        return [] if cue.flags & NEGATED else sorted(named, key=ends.__getitem__)[-1:]
    return []


def _outcomes(sheet: Worksheet, problem: Suggestion) -> list[str]:
    """The recommended codes that one document's problem has become, if it was there at first."""
    knowledge, index = sheet.knowledge, sheet.labels.index
    facts, label = knowledge.facts, index[problem.code]
    final = [
        s
        for s in sheet.accepted()
        if facts.role[index[s.code]] == DIAGNOSIS and not arose_in_hospital(s)
    ]
    diseases = [s for s in final if not facts.symptom[index[s.code]]]
    stems = np.array([knowledge.stem_label(s.code) for s in diseases], dtype=np.int64)
    explains = related(facts.explained_by, np.array([label]), stems)[0]
    becomes = [
        codes for working, codes in knowledge.system.course.working if problem.code in working
    ]
    words = set(problem.mentions[0].words)
    choices = (
        [s for s, stem in zip(diseases, stems, strict=True) if stem == label],
        [
            s
            for s in diseases
            if any(words.issubset(m.words) or words.issuperset(m.words) for m in s.mentions)
        ],
        [s for s in diseases if facts.category[index[s.code]] == facts.category[label]],
        [s for s in diseases if any(s.code in codes for codes in becomes)],
        [s for s, explained in zip(diseases, explains, strict=True) if explained],
        [s for s in final if s.code == problem.code],
    )
    return [s.code for s in next(filter(None, choices), [])]
