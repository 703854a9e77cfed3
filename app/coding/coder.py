"""Codes a note: read, pick candidates, score with ZAGCNN, rank, apply the rules, report."""

import datetime
from collections.abc import Iterable

from threadpoolctl import threadpool_limits

from notecoder.coding.admission import date_onsets, has_poa
from notecoder.coding.analysis import Analysis, analyse
from notecoder.coding.claim import HOME
from notecoder.coding.conventions.draft import draft_worksheet
from notecoder.coding.conventions.rule import Rule
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.coding.encounter import Encounter, Setting
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.quotes import Quotes
from notecoder.coding.rank.network import Network
from notecoder.coding.rank.ranker import Ranker, offered_inputs
from notecoder.coding.reply import CodedNote, Patient
from notecoder.coding.report import Worked, report
from notecoder.coding.timeline import Timeline, phases_of_note, plainly_named
from notecoder.errors import UserError
from notecoder.replies import ModelIdentity
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import Bundle
from notecoder.runtime.interruption import stopping_point
from notecoder.runtime.stages import stage

_SAMPLE_NOTE = "Asthma."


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
        apply_rules(sheet, rules)
    return sheet


def apply_rules(sheet: Worksheet, rules: Iterable[Rule]) -> None:
    for rule in rules:
        stopping_point()
        rule(sheet)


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
        discharge_status: int = HOME,
    ) -> CodedNote:
        patient, date = patient or Patient(), date or datetime.date.today()
        encounter = Encounter(setting, patient.age, patient.sex, date)
        return report(
            self.work(text, encounter),
            self.identity,
            id=id,
            top_k=top_k,
            patient=patient,
            discharge_status=discharge_status,
        )

    def work(self, text: str, encounter: Encounter) -> Worked:
        check_date(self.knowledge, encounter.date)
        analysis = analyse(text, encounter, self.knowledge, self.network)
        sheet = finished_worksheet(analysis, self.ranker, self.knowledge)
        note = analysis.matched_note.note
        poa = {}
        if has_poa(sheet):
            named = plainly_named(sheet.listed(), sheet.threshold)
            poa = date_onsets(sheet, Timeline(phases_of_note(note), named))
        return Worked(sheet, Quotes(note), poa, self.knowledge.system.claim_order(sheet))
