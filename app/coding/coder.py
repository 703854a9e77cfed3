"""Codes a note: read, pick candidates, score with ZAGCNN, rank, apply the rules, report."""

import datetime
import math
from collections.abc import Iterable, Iterator
from typing import Any

from threadpoolctl import threadpool_limits

from notecoder.coding.analysis import Analysis, analyse
from notecoder.coding.conventions.draft import draft_worksheet
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.coding.encounter import Encounter, Setting
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.rank.network import Network
from notecoder.coding.rank.ranker import Ranker, offered_inputs
from notecoder.coding.reply import CodedNote, NoteWarning, Patient
from notecoder.errors import UserError
from notecoder.replies import ModelIdentity
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import Bundle
from notecoder.runtime.interruption import stopping_point
from notecoder.runtime.stages import stage
from notecoder.text.assertion import assertion_name
from notecoder.text.note import Note
from notecoder.text.sections import SECTIONS

_MOST_EVIDENCE = 3
_SAMPLE_NOTE = "Asthma."
_NOTHING_RECOMMENDED = NoteWarning(
    code="nothing_recommended",
    message="No code is likely enough to recommend. The text may not be a clinical note.",
)


class DateTooEarly(UserError):
    """The code system was not yet in use."""


def check_date(knowledge: Knowledge, date: datetime.date) -> None:
    if (period := knowledge.labels.period) and date.isoformat() < period[0]:
        raise DateTooEarly(
            f"date: {knowledge.system.title} has no codes before {period[0]}."
            " Give a later date, or another code_system."
        )


def finished_worksheet(
    analysis: Analysis, ranker: Ranker, knowledge: Knowledge, rules: Iterable[Rule] | None = None
) -> Worksheet:
    if rules is None:
        rules = knowledge.system.rules
    with stage("ranker"):
        chances = ranker.chances(analysis.features, analysis.placements, knowledge.facts)
    stopping_point()
    with stage("rules"):
        sheet = draft_worksheet(analysis, chances, ranker.threshold, knowledge)
        for rule in rules:
            stopping_point()
            rule(sheet)
    return sheet


def chance_of_any(suggestions: Iterable[Suggestion]) -> float:
    return 1 - math.prod(1 - suggestion.score for suggestion in suggestions)


class Coder:
    """`load_coder`, in the registry of code systems, makes one from a bundle alone."""

    def __init__(self, bundle: Bundle, knowledge: Knowledge, backend: Backend) -> None:
        # One note's matrices are too small to share out, and idle BLAS threads spin.
        threadpool_limits(1, user_api="blas")
        self.identity = ModelIdentity.of(bundle.manifest)
        self.knowledge = knowledge
        self.network = Network.load(bundle, self.knowledge, backend)
        sample = analyse(_SAMPLE_NOTE, Encounter(), self.knowledge, self.network)
        offered = offered_inputs(sample.features, sample.placements, self.knowledge.facts)
        self.ranker = Ranker.load(bundle, offered)
        self.code(_SAMPLE_NOTE)  # Builds the indexes now, and not in the first request.

    def code(
        self,
        text: str,
        *,
        id: str | None = None,
        top_k: int = 10,
        setting: Setting = "inpatient",
        patient: Patient | None = None,
        date: datetime.date | None = None,
    ) -> CodedNote:
        patient, date = patient or Patient(), date or datetime.date.today()
        check_date(self.knowledge, date)
        encounter = Encounter(setting, patient.age, patient.sex, date)
        analysis = analyse(text, encounter, self.knowledge, self.network)
        sheet = finished_worksheet(analysis, self.ranker, self.knowledge)
        note = analysis.matched_note.note
        frequent: list[Suggestion] = []
        rare: list[Suggestion] = []
        for suggestion in sheet.listed():
            (rare if sheet.labels.is_rare(suggestion.code) else frequent).append(suggestion)
        return CodedNote.model_validate(
            {
                "id": id,
                "frequent": list(_suggested(note, sheet, frequent, top_k)),
                "few_zero_shot": list(_suggested(note, sheet, rare, top_k)),
                "few_zero_shot_probability": round(chance_of_any(rare), 4),
                "sequence": self.knowledge.system.claim_order(sheet),
                "set_aside": [
                    _described(note, sheet, code, entry.mentions) | {"reason": entry.reason}
                    for code, entry in sheet.set_aside.items()
                ],
                "warnings": list(_warnings(sheet, date)),
                "setting": setting,
                "patient": patient,
                "code_system": self.knowledge.system.name,
                "date": date,
                "model": self.identity,
            }
        )


def _warnings(sheet: Worksheet, date: datetime.date) -> Iterator[NoteWarning]:
    if not sheet.accepted():
        yield _NOTHING_RECOMMENDED
    if (period := sheet.labels.period) and date.isoformat() > period[1]:
        yield NoteWarning(
            code="code_set_outdated",
            message=f"The model's newest code set ends on {period[1]}, and its codes were used."
            " Some may no longer be valid.",
        )


def _suggested(
    note: Note, sheet: Worksheet, ranked: list[Suggestion], top_k: int
) -> Iterator[dict[str, Any]]:
    for place, suggestion in enumerate(ranked):
        if place < top_k or sheet.recommends(suggestion):
            yield _described(note, sheet, suggestion.code, suggestion.mentions) | {
                "group": sheet.labels.group(sheet.labels.index[suggestion.code]),
                "score": round(suggestion.score, 4),
                "recommended": sheet.recommends(suggestion),
                "rule": suggestion.rule,
            }


def _described(note: Note, sheet: Worksheet, code: str, mentions: list[Mention]) -> dict[str, Any]:
    evidence = {}
    for mention in mentions[:_MOST_EVIDENCE]:
        start, end = int(note.starts[mention.words[0]]), int(note.ends[mention.words[-1]])
        evidence[start, end] = {
            "start": start,
            "end": end,
            "text": note.text[start:end],
            "section": SECTIONS[note.section[mention.words[0]]],
            "assertion": assertion_name(mention.flags),
        }
    title = sheet.labels.titles[sheet.labels.index[code]]
    return {
        "code": code,
        "kind": sheet.knowledge.kind_of(code),
        "title": title,
        "evidence": list(evidence.values()),
    }
