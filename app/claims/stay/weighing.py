"""Weighs what one document says of a code against what the others say."""

from functools import cache

import numpy as np

from notecoder.claims.stay.care import Care
from notecoder.claims.stay.chart import ON_ARRIVAL, RESULTS
from notecoder.claims.stay.drafts import Draft, Drafts
from notecoder.claims.stay.exclusions import Exclusions
from notecoder.claims.stay.statements import Statement, Statements
from notecoder.claims.stay.verdicts import DISPLACED, DOUBTFUL, STANDS, UNCONFIRMED, Verdict
from notecoder.text.sections import SECTION

# Below the first, a statement can't come to matter. Below the second, it bears out no other.
_NEGLIGIBLE, _CREDIBLE = 0.02, 0.1
_DIAGNOSING = [SECTION[name] for name in ("discharge_diagnoses", "assessment", "plan")]

_SUSPECTED = Verdict(0, aside="uncertain")
_ONLY_A_RESULT = Verdict(DISPLACED, "A report of imaging or pathology supports no code by itself.")
_ONLY_IN_EMERGENCY = Verdict(DOUBTFUL, "No document after the emergency department's takes it up.")
_PRESENTING = Verdict(DOUBTFUL, "It was a presenting symptom, and is not a final diagnosis.")
_IN_PASSING = Verdict(DOUBTFUL, "One document names it in passing, and none assesses it.")


class Weighing:
    def __init__(self, drafts: Drafts, statements: list[Statement]) -> None:
        self._sheet = drafts.leading
        self._system = self._sheet.knowledge.system
        notes = [draft for draft in drafts.drafts if draft.entry.type not in RESULTS]
        self._has_summary = any(draft.entry.is_summary for draft in notes)
        self._has_ward_notes = any(draft.entry.type != "emergency" for draft in notes)
        self._final = set(last_word(drafts))
        assessed = np.isin(drafts.quotes.note.section, _DIAGNOSING)
        self._assessing = {d for d in notes if assessed[d.words.start : d.words.stop].any()}
        self._firm = Statements(
            each
            for each in statements
            if self._is_sure(each) or (each.suggestion.is_named and each.score > _CREDIBLE)
            if not each.is_result and not each.is_copied
            if each.draft in self._final or not each.is_provisional
        )
        self._exclusions = Exclusions(drafts)
        self._care = Care(drafts, statements)
        self._found_to_be = cache(self._final_diagnosis_for)
        results = (each for each in statements if each.is_result and self._is_sure(each))
        self._details = Statements(each for each in results if self.verdict(each) is STANDS)

    def verdict(self, said: Statement) -> Verdict:
        kin = self._firm.kin(said) if said.score > _NEGLIGIBLE else []
        if said.is_result:
            return self._of_result(said, kin)
        if said.is_procedure:
            return self._care.of_procedure(said, kin)
        if not said.is_diagnosis:
            return STANDS
        if self._system.is_status(said.code):
            return self._care.of_status(said)
        if denial := self._exclusions.denial_of(said, kin):
            return Verdict(0, aside="negated", denial=denial)
        if sharper := self._sharper(said, kin) or self._explained(said, kin):
            heir = sharper.code if sharper.category == said.category else None
            why = f"Another document has it more exactly, as {sharper.code}."
            return Verdict(DISPLACED, why, heir=heir)
        if said.draft.entry.is_summary or any(each.code == said.code for each in kin):
            return STANDS
        if said.is_hedged and said.draft not in self._final and not self._sheet.is_outpatient:
            return _SUSPECTED
        return self._of_lone_statement(said, kin)

    def _is_sure(self, said: Statement) -> bool:
        return self._sheet.recommends(said.suggestion)

    def _of_result(self, said: Statement, kin: list[Statement]) -> Verdict:
        """It may add detail to what a clinician diagnosed, and nothing else."""
        diagnosed = [e for e in kin if self._is_sure(e) and e.category == said.category]
        if said.is_hedged or said.is_procedure or not diagnosed or self._found_to_be(said.code):
            return _ONLY_A_RESULT
        agrees = all(each.code == said.code or said.sharpens(each) for each in diagnosed)
        return STANDS if agrees else _ONLY_A_RESULT

    def _sharper(self, said: Statement, kin: list[Statement]) -> Statement | None:
        for each in kin + self._details.kin(said) if said.score > _NEGLIGIBLE else ():
            # What the emergency department thought does not outrank the ward, however exact.
            has_standing = each.draft.entry.type != "emergency" or not self._has_ward_notes
            is_firm = has_standing and self._is_sure(each) and not each.suggestion.is_past
            if is_firm and each.sharpens(said) and not self._names_both(each, said.code):
                return each
        return None

    def _names_both(self, one: Statement, code: str) -> bool:
        """A document that names both, in different words, means two conditions."""
        words = {word for mention in one.suggestion.mentions for word in mention.words}
        return any(
            each.draft is one.draft
            and self._is_sure(each)
            and words.isdisjoint(each.suggestion.mentions[0].words)
            and not each.terms <= one.terms
            for each in self._firm.by_code.get(code, ())
        )

    def _explained(self, said: Statement, kin: list[Statement]) -> Statement | None:
        """What a working diagnosis turned out to be, unless the last word keeps both."""
        found = self._found_to_be(said.code)
        is_kept = any(e.code == said.code and e.draft in self._final for e in (said, *kin))
        return found if found and found.draft.turn > said.draft.turn and not is_kept else None

    def _final_diagnosis_for(self, code: str) -> Statement | None:
        found = (
            each
            for working, final in self._system.course.working
            if code in working
            for other, statements in self._firm.by_code.items()
            if other in final
            for each in statements
            if self._is_sure(each) and not each.suggestion.is_past
        )
        return max(found, key=lambda each: each.draft.turn, default=None)

    def _of_lone_statement(self, said: Statement, kin: list[Statement]) -> Verdict:
        """No other document has this very code."""
        kind, mentions = said.draft.entry.type, said.suggestion.mentions
        if said.code in self._system.course.lasting or said.suggestion.is_past:
            return STANDS
        if any(said.sharpens(each) for each in kin) or not self._has_ward_notes:
            return STANDS
        if kind == "emergency":
            return _ONLY_IN_EMERGENCY
        if not self._has_summary:
            return STANDS
        if said.is_symptom and kind in ON_ARRIVAL:
            return _PRESENTING
        if said.draft in self._assessing and not any(m.section in _DIAGNOSING for m in mentions):
            return _IN_PASSING if said.is_symptom else _IN_PASSING._replace(weight=UNCONFIRMED)
        return Verdict(UNCONFIRMED) if kind in ON_ARRIVAL else STANDS


def last_word(drafts: Drafts) -> list[Draft]:
    """The summary, or else the last note on the whole patient and all that came with or after."""
    notes = [draft for draft in drafts.drafts if draft.entry.type not in RESULTS]
    if summaries := [draft for draft in notes if draft.entry.is_summary]:
        return summaries
    whole = [draft for draft in notes if draft.entry.type not in ("operative", "consult")] or notes
    return [
        draft
        for last in whole[-1:]
        for draft in notes
        if draft.turn >= last.turn
        or (draft.entry.date == last.entry.date and draft.entry.type not in ON_ARRIVAL)
    ]
