"""Weighs what was done in the stay: its procedures, and the statuses that are not to be coded."""

from notecoder.claims.stay.chart import ON_ARRIVAL
from notecoder.claims.stay.drafts import Drafts
from notecoder.claims.stay.statements import Statement
from notecoder.claims.stay.verdicts import DISPLACED, DOUBTFUL, STANDS, UNCONFIRMED, Verdict
from notecoder.text.sections import SECTION

_PROCEDURES = SECTION["procedures"]
_OF_BEFORE = [SECTION[name] for name in ("past_history", "surgical_history", "medications")]
_LASTING_USE = r"on|continu\w+|home|long term|chronic\w*|takes|taking|uses|resum\w+|hold|held"
_USE_REACH = 3  # In words.

_ROUTINE = Verdict(DOUBTFUL, "It is routine care, and is not listed among the stay's procedures.")
_A_STEP = Verdict(DOUBTFUL, "It is a step of the operation, and is not listed as a procedure.")
_FROM_THIS_STAY = Verdict(DISPLACED, "A status is not coded in the stay whose procedure led to it.")
_ONLY_IN_HOSPITAL = Verdict(DOUBTFUL, "Nothing shows that it is used outside the hospital.")


class Care:
    def __init__(self, drafts: Drafts, statements: list[Statement]) -> None:
        self._sheet, self._sentences = drafts.leading, drafts.sentences
        self._course = self._sheet.knowledge.system.course
        done = [
            each
            for each in statements
            if each.is_procedure and not each.is_result and not each.suggestion.is_past
            if self._sheet.recommends(each.suggestion)
        ]
        self._listing = {each.draft for each in done if _is_listed(each)}
        self._has_operations = any(draft.entry.type == "operative" for draft in self._listing)
        self._terms = {term for each in done for term in each.terms}
        self._had = {each.code for each in statements if self._came_with(each)}

    def of_procedure(self, said: Statement, kin: list[Statement]) -> Verdict:
        entry, is_listed = said.draft.entry, _is_listed(said)
        if said.code in self._course.routine and not is_listed:
            return _ROUTINE
        if entry.type == "operative":
            is_step = said.draft in self._listing and not is_listed
            is_confirmed = any(each.code == said.code for each in kin)
            return _A_STEP._replace(weight=UNCONFIRMED) if is_step and not is_confirmed else STANDS
        reported = [
            each.code
            for each in kin
            if each.draft.entry.type == "operative" and self._sheet.recommends(each.suggestion)
        ]
        if reported and said.code not in reported:
            return Verdict(DISPLACED, f"The operative note gives the procedure as {reported[0]}.")
        if reported or is_listed or entry.is_summary or said.code in self._course.bedside:
            return STANDS
        # An operation has a report of its own.
        return Verdict(DOUBTFUL if self._has_operations else UNCONFIRMED)

    def of_status(self, said: Statement) -> Verdict:
        if said.code in self._had:
            return STANDS
        if said.code in self._course.left_by_procedures:
            return STANDS if self._terms.isdisjoint(said.terms) else _FROM_THIS_STAY
        is_drug = said.code in self._course.drug_use
        if not is_drug or said.draft.entry.is_summary or self._is_in_use(said):
            return STANDS
        return _ONLY_IN_HOSPITAL

    def _came_with(self, said: Statement) -> bool:
        on_arrival = said.draft.entry.type in ON_ARRIVAL
        return self._sheet.recommends(said.suggestion) and any(
            m.section in _OF_BEFORE or m.attributes.date or (m.is_past and on_arrival)
            for m in said.suggestion.mentions
        )

    def _is_in_use(self, said: Statement) -> bool:
        spans = (self._sentences.around(m, _USE_REACH) for m in said.suggestion.mentions)
        return any(any(self._sentences.search(_LASTING_USE, span)) for span in spans)


def _is_listed(said: Statement) -> bool:
    return any(mention.section == _PROCEDURES for mention in said.suggestion.mentions)
