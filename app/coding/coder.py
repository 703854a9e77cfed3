"""Codes a note: read, pick candidates, score with ZAGCNN, rank, apply the rules, report."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from notecoder.code_systems.icd9cm.notation import kind_of
from notecoder.code_systems.icd9cm.rules import RULES, Rule
from notecoder.code_systems.icd9cm.sequence import claim_order
from notecoder.coding.analysis import Analysis, analyse
from notecoder.coding.encounter import Encounter, Setting
from notecoder.coding.extra_codes import with_extra_codes
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.network import Network
from notecoder.coding.ranker import Ranker, offered_inputs
from notecoder.coding.reply import CodedNote, NoteWarning, Patient
from notecoder.coding.sheet import Mention, Sheet, Suggestion
from notecoder.coding.worksheet import fill_sheet
from notecoder.replies import ModelIdentity
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import Bundle
from notecoder.runtime.stages import stage
from notecoder.text.assertion import assertion_name
from notecoder.text.sections import SECTIONS

_MOST_EVIDENCE = 3
_NOTHING_RECOMMENDED = NoteWarning(
    code="nothing_recommended",
    message="No code is likely enough to recommend. The text may not be a clinical note.",
)


def worked_sheet(
    analysis: Analysis, ranker: Ranker, knowledge: Knowledge, rules: Iterable[Rule] = RULES
) -> Sheet:
    with stage("ranker"):
        chances = ranker.chances(analysis.features, analysis.footprints, knowledge.facts)
    with stage("rules"):
        sheet = fill_sheet(analysis, chances, ranker.threshold, knowledge)
        for rule in rules:
            rule(sheet)
    return sheet


def chance_of_any(suggestions: Iterable[Suggestion]) -> float:
    return 1 - math.prod(1 - suggestion.score for suggestion in suggestions)


class Coder:
    def __init__(self, bundle: Bundle, backend: Backend, extra_codes: Path | None = None) -> None:
        # One note's matrices are too small to share out, and idle BLAS threads spin.
        threadpool_limits(1, user_api="blas")
        self.identity = ModelIdentity.of(bundle.manifest)
        self.knowledge = Knowledge.load(bundle)
        if extra_codes is not None:
            self.knowledge = with_extra_codes(self.knowledge, extra_codes)
        self.network = Network.load(bundle, self.knowledge, backend)
        sample = analyse("Asthma.", Encounter(), self.knowledge, self.network)
        offered = offered_inputs(sample.features, sample.footprints, self.knowledge.facts)
        self.ranker = Ranker.load(bundle, offered)
        self.code("Asthma.")  # Builds the indexes now, and not in the first request.

    def code(
        self,
        text: str,
        *,
        id: str | None = None,
        top_k: int = 10,
        setting: Setting = "inpatient",
        patient: Patient | None = None,
    ) -> CodedNote:
        patient = patient or Patient()
        analysis = analyse(
            text, Encounter(setting, patient.age, patient.sex), self.knowledge, self.network
        )
        sheet = worked_sheet(analysis, self.ranker, self.knowledge)
        frequent: list[Suggestion] = []
        rare: list[Suggestion] = []
        for suggestion in sheet.listed():
            (rare if sheet.labels.is_rare(suggestion.code) else frequent).append(suggestion)
        return CodedNote.model_validate(
            {
                "id": id,
                "frequent": list(_suggested(sheet, frequent, top_k)),
                "few_zero_shot": list(_suggested(sheet, rare, top_k)),
                "few_zero_shot_probability": round(chance_of_any(rare), 4),
                "sequence": claim_order(sheet, self.knowledge),
                "set_aside": [
                    _described(sheet, code, entry.mentions) | {"reason": entry.reason}
                    for code, entry in sheet.set_aside.items()
                ],
                "warnings": [] if sheet.accepted() else [_NOTHING_RECOMMENDED],
                "setting": setting,
                "patient": patient,
                "model": self.identity,
            }
        )


def _suggested(sheet: Sheet, ranked: list[Suggestion], top_k: int) -> Iterator[dict[str, Any]]:
    for place, suggestion in enumerate(ranked):
        if place < top_k or sheet.recommends(suggestion):
            yield _described(sheet, suggestion.code, suggestion.mentions) | {
                "group": sheet.labels.group(sheet.labels.index[suggestion.code]),
                "score": round(suggestion.score, 4),
                "recommended": sheet.recommends(suggestion),
                "rule": suggestion.rule,
            }


def _described(sheet: Sheet, code: str, mentions: list[Mention]) -> dict[str, Any]:
    note, evidence = sheet.note, {}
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
        "kind": kind_of(code),
        "title": title,
        "evidence": list(evidence.values()),
    }
