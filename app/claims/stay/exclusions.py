"""Diagnoses that a later document rules out."""

from collections import defaultdict

from notecoder.claims.stay.chart import RESULTS
from notecoder.claims.stay.drafts import Drafts
from notecoder.claims.stay.statements import Statement, terms_of
from notecoder.coding.conventions.mention import Mention
from notecoder.runtime.interruption import stopping_point

# "No fever" says only that it has passed. These say that it never was.
_NEVER_WAS = (
    r"ruled out|excluded|(?:does|did) not have|(?:was|is) not (?:an?|felt|thought)|rather than"
    r"|not confirmed|disproved|no longer suspected|misdiagnos\w+|in error"
)
# A chronic disease may be there without showing, so these end only an acute one.
_NOT_FOUND = r"no evidence (?:of|for)|negative for"
_HAS_PASSED = r"further|more|recurren\w+|residual|new|repeat|resol\w+|ongoing|persistent|now"
_REACH = 6  # In words.

_Denial = tuple[int, Mention]  # With its document's turn.


class Exclusions:
    def __init__(self, drafts: Drafts) -> None:
        self._lasting = drafts.leading.knowledge.system.course.lasting
        self._denied: dict[str, _Denial] = {}
        # By one term, and then by all of them and whether a chronic disease is ended too.
        self._excluded: defaultdict[int, dict[tuple[frozenset[int], bool], _Denial]]
        self._excluded = defaultdict(dict)
        sentences = drafts.sentences
        for draft in drafts.drafts:
            stopping_point()
            fresh = {c: m for c, m in draft.denials.items() if m.sentence not in drafts.copied}
            self._denied |= {code: (draft.turn, denial) for code, denial in fresh.items()}
            for denial in () if draft.entry.type in RESULTS else dict.fromkeys(fresh.values()):
                span, terms = sentences.around(denial, _REACH), terms_of(drafts, denial)
                never_was = any(sentences.search(_NEVER_WAS, span))
                is_excluded = never_was or any(sentences.search(_NOT_FOUND, span))
                if is_excluded and not any(sentences.search(_HAS_PASSED, span)):
                    self._excluded[min(terms)][terms, never_was] = draft.turn, denial

    def denial_of(self, said: Statement, kin: list[Statement]) -> Mention | None:
        """One that nothing written afresh follows. Any denial at all ends a mere suspicion."""
        if said.draft.entry.is_summary:
            return None
        denials = [self._denied[said.code]] if said.is_hedged and said.code in self._denied else []
        if not said.is_symptom and not said.suggestion.is_past:
            denials += [
                denial
                for term in sorted(said.terms)
                for (terms, never_was), denial in self._excluded.get(term, {}).items()
                if terms <= said.terms and (never_was or said.code not in self._lasting)
            ]
        affirmed = [each.draft.turn for each in kin if not each.is_hedged]
        last = max(affirmed + [said.draft.turn] * (not said.is_copied), default=-1)
        return next((denial for turn, denial in denials if turn > last), None)
