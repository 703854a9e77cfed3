"""Weighs what one document says of a code against what the others say."""

from collections import defaultdict
from typing import NamedTuple

from notecoder.claims.stay.chart import ON_ARRIVAL, RESULTS
from notecoder.claims.stay.drafts import Draft, Drafts
from notecoder.claims.stay.statements import Statement, Statements, terms_of
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.match.candidates import Reason
from notecoder.text.sections import SECTION

# "No fever" only says that it has passed. These say that it never was.
_EXCLUDED = (
    r"ruled out|excluded|(?:does|did) not have|(?:was|is) not (?:an?|felt|thought)|rather than"
    r"|no evidence (?:of|for)|negative for|not confirmed|disproved|no longer suspected"
)
_EXCLUSION_REACH = 6
_PASSING = r"further|more|recurren\w+|residual|new|repeat|resol\w+|ongoing|persistent"
_DIAGNOSES = [SECTION[name] for name in ("discharge_diagnoses", "assessment", "none")]


class Verdict(NamedTuple):
    weight: float = 1.0
    why: str | None = None
    aside: Reason | None = None
    denial: Mention | None = None
    heir: str | None = None  # The code that its mentions go to.


_STANDS = Verdict()
_SUSPECTED = Verdict(0, aside="uncertain")
_ONLY_A_RESULT = Verdict(0.1, "A report of imaging or pathology supports no code by itself.")
_ONLY_IN_EMERGENCY = Verdict(0.35, "No document after the emergency department's takes it up.")
_PRESENTING = Verdict(0.35, "It was a presenting symptom, and is not among the final diagnoses.")
_NOT_FINAL = Verdict(0.6)


class Weighing:
    def __init__(self, drafts: Drafts, statements: list[Statement]) -> None:
        self._drafts, self._sheet = drafts, drafts.leading
        self._course = self._sheet.knowledge.system.course
        notes = [draft for draft in drafts.drafts if draft.entry.type not in RESULTS]
        summaries = [draft for draft in notes if draft.entry.is_summary]
        self._has_summary = bool(summaries)
        self._final = set(summaries or _last_day(notes))
        self._has_ward_notes = any(draft.entry.type != "emergency" for draft in notes)
        self._firm = Statements(
            each
            for each in statements
            if self._sheet.recommends(each.suggestion) or each.suggestion.is_named
            if each.score > 0.1 and not each.is_result and not each.is_copied
            if each.draft in self._final or not each.is_provisional
        )
        self._denials: defaultdict[str, list[tuple[Draft, Mention]]] = defaultdict(list)
        for draft in drafts.drafts:
            for code, denial in draft.denials.items():
                if denial.sentence not in drafts.copied:
                    self._denials[code].append((draft, denial))
        self._exclusions = {
            terms_of(drafts, denial): (draft, denial)
            for draft in notes
            for denial in dict.fromkeys(draft.denials.values())
            if denial.sentence not in drafts.copied and self._excludes(denial)
        }
        self._findings: dict[str, Statement | None] = {}

    def verdict(self, said: Statement) -> Verdict:
        kin = self._firm.kin(said) if said.score > 0.02 else []
        if said.is_result:
            return self._of_result(said, kin)
        if said.is_procedure:
            return self._of_procedure(said, kin)
        if not said.is_diagnosis:
            return _STANDS
        if denial := self._ruled_out(said, kin):
            return Verdict(0, aside="negated", denial=denial)
        if heir := self._sharper(said, kin):
            why = f"Another document has it more exactly, as {heir.code}."
            return Verdict(0.1, why, heir=heir.code if heir.category == said.category else None)
        if said.draft in self._final or any(each.code == said.code for each in kin):
            return _STANDS
        if said.is_hedged and not self._sheet.is_outpatient:
            return _SUSPECTED
        return self._of_working_diagnosis(said, kin)

    def _of_result(self, said: Statement, kin: list[Statement]) -> Verdict:
        diagnosed = [each for each in kin if self._sheet.recommends(each.suggestion)]
        if said.is_hedged or not any(each.code == said.code for each in diagnosed):
            is_sharper = not said.is_hedged and any(map(said.sharpens, diagnosed))
            is_outdone = any(
                each.category == said.category and not said.sharpens(each) for each in diagnosed
            )
            return _STANDS if is_sharper and not is_outdone else _ONLY_A_RESULT
        return _STANDS

    def _of_procedure(self, said: Statement, kin: list[Statement]) -> Verdict:
        done = [
            each
            for each in kin
            if each.draft.entry.type == "operative" and self._sheet.recommends(each.suggestion)
        ]
        if said.draft.entry.type == "operative" or not done:
            return _STANDS
        if any(each.code == said.code for each in done):
            return _STANDS
        return Verdict(0.1, f"The operative note gives the procedure as {done[0].code}.")

    def _ruled_out(self, said: Statement, kin: list[Statement]) -> Mention | None:
        """By a denial that no fresh statement follows. Any denial ends a mere suspicion."""
        if said.draft.entry.is_summary:
            return None
        denials = self._denials.get(said.code, [])[-1:] if said.is_hedged else []
        if said.score > 0.02 and not said.is_symptom and not said.suggestion.is_past:
            denials += [found for terms, found in self._exclusions.items() if terms <= said.terms]
        affirmed = max((each.draft.turn for each in kin if not each.is_hedged), default=-1)
        written = said.draft.turn - said.is_copied
        return next(
            (
                m
                for draft, m in denials
                if draft.turn > max(affirmed, written) or (said.is_copied and draft.turn > affirmed)
            ),
            None,
        )

    def _excludes(self, denial: Mention) -> bool:
        sentences = self._drafts.sentences
        span = sentences.around(denial, _EXCLUSION_REACH)
        return any(sentences.search(_EXCLUDED, span)) and not any(sentences.search(_PASSING, span))

    def _sharper(self, said: Statement, kin: list[Statement]) -> Statement | None:
        for each in kin:
            is_sure = self._sheet.recommends(each.suggestion) and not each.suggestion.is_past
            if is_sure and each.sharpens(said) and not self._are_both_in(each, said):
                # What was first thought gives way to the summary, however exact it was.
                if each.draft.entry.type != "emergency" or said.draft.entry.type == "emergency":
                    return each
        if said.draft.entry.is_summary:
            return None
        if said.code not in self._findings:
            self._findings[said.code] = self._found_to_be(said.code)
        found = self._findings[said.code]
        is_carried = any(each.code == said.code and each.draft in self._final for each in kin)
        return found if found and found.draft.turn > said.draft.turn and not is_carried else None

    def _are_both_in(self, one: Statement, other: Statement) -> bool:
        """A document that names both in different words means two conditions."""
        words = {word for mention in one.suggestion.mentions for word in mention.words}
        return any(
            each.draft is one.draft
            and self._sheet.recommends(each.suggestion)
            and words.isdisjoint(each.suggestion.mentions[0].words)
            and not each.terms <= one.terms
            for each in self._firm.by_code.get(other.code, ())
        )

    def _found_to_be(self, code: str) -> Statement | None:
        finals = [final for working, final in self._course.working if code in working]
        found = (
            each
            for final in finals
            for other, statements in self._firm.by_code.items()
            if other in final
            for each in statements
            if self._sheet.recommends(each.suggestion) and not each.suggestion.is_past
        )
        return max(found, key=lambda each: each.draft.turn, default=None)

    def _of_working_diagnosis(self, said: Statement, kin: list[Statement]) -> Verdict:
        """No other document bears this very code out."""
        kind = said.draft.entry.type
        if said.code in self._course.lasting or said.suggestion.is_past or kind not in ON_ARRIVAL:
            return _STANDS
        if any(each.draft.turn > said.draft.turn and said.sharpens(each) for each in kin):
            return _STANDS
        if said.is_symptom and self._has_summary:
            return _PRESENTING
        if kind == "emergency" and self._has_ward_notes:
            return _ONLY_IN_EMERGENCY
        return _NOT_FINAL if self._has_summary else _STANDS


def _last_day(notes: list[Draft]) -> list[Draft]:
    """With no summary, the last notes are the last word. Without dates, any may be the last."""
    ward = [draft for draft in notes if draft.entry.type not in ON_ARRIVAL] or notes[-1:]
    # An operative note or a consult speaks of its own problem only.
    whole = [draft for draft in notes if draft.entry.type not in ("operative", "consult")]
    last = (whole or ward)[-1:]
    return [
        draft
        for draft in ward
        if draft.entry.date == last[0].entry.date or draft.turn > last[0].turn
    ] + last
