"""What one document says of one code, and how two such statements are related."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from notecoder.claims.stay.chart import RESULTS
from notecoder.claims.stay.drafts import Draft, Drafts
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.labels.facts import DIAGNOSIS, PROCEDURE
from notecoder.text.assertion import UNCERTAIN
from notecoder.text.sections import SECTION

_UNSPECIFIED = "unspecified"


@dataclass(frozen=True, eq=False, slots=True)
class Statement:
    draft: Draft
    suggestion: Suggestion
    category: int
    role: int
    is_symptom: bool
    terms: frozenset[int]  # Of its best mention.
    vagueness: int  # How much its title leaves unspecified.
    is_copied: bool
    is_result: bool

    @property
    def code(self) -> str:
        return self.suggestion.code

    @property
    def score(self) -> float:
        return self.suggestion.score

    @property
    def is_diagnosis(self) -> bool:
        return self.role == DIAGNOSIS

    @property
    def is_procedure(self) -> bool:
        return self.role == PROCEDURE

    @property
    def is_hedged(self) -> bool:
        mentions = self.suggestion.current
        return bool(mentions) and all(mention.flags & UNCERTAIN for mention in mentions)

    @property
    def is_provisional(self) -> bool:
        """Hedged, or only the diagnosis before an admission or an operation."""
        before = SECTION["admission_diagnoses"]
        return self.is_hedged or all(m.section == before for m in self.suggestion.mentions)

    def is_kin(self, other: "Statement") -> bool:
        """The two may be one condition, more and less exactly put."""
        if self.code == other.code:
            return True
        if self.role != other.role or self.terms.isdisjoint(other.terms):
            return False
        is_nested = self.terms <= other.terms or other.terms <= self.terms
        return is_nested or self.category == other.category

    def sharpens(self, other: "Statement") -> bool:
        if self.category != other.category or self.code == other.code:
            return False
        if self.vagueness == other.vagueness:
            return other.terms < self.terms
        return self.vagueness < other.vagueness and not self.terms.isdisjoint(other.terms)


def terms_of(drafts: Drafts, mention: Mention) -> frozenset[int]:
    return frozenset(drafts.terms[list(mention.words)].tolist())


def statement(drafts: Drafts, draft: Draft, suggestion: Suggestion) -> Statement:
    sheet = drafts.leading
    facts, label = sheet.knowledge.facts, sheet.labels.index[suggestion.code]
    return Statement(
        draft,
        suggestion,
        int(facts.category[label]),
        int(facts.role[label]),
        bool(facts.symptom[label]),
        terms_of(drafts, suggestion.mentions[0]),
        sheet.labels.titles[label].lower().count(_UNSPECIFIED),
        all(mention.sentence in drafts.copied for mention in suggestion.mentions),
        # For an outpatient, the physician who reads a test diagnoses what it shows.
        draft.entry.type in RESULTS and not sheet.is_outpatient,
    )


class Statements:
    """Finds a statement's kin without trying all. Each code keeps its first and last few."""

    _KEPT = 3

    def __init__(self, statements: Iterable[Statement]) -> None:
        by_code = defaultdict(list)
        for each in statements:
            by_code[each.code].append(each)
        self.by_code = {
            code: list(dict.fromkeys(found[: self._KEPT] + found[-self._KEPT :]))
            for code, found in by_code.items()
        }
        self._by_term: defaultdict[int, dict[str, None]] = defaultdict(dict)
        for code, found in self.by_code.items():
            for term in {term for each in found for term in each.terms}:
                self._by_term[term][code] = None

    def kin(self, of: Statement) -> list[Statement]:
        """In the other documents."""
        codes = {of.code: None}
        for term in sorted(of.terms):
            codes |= self._by_term.get(term, {})
        found = (each for code in codes for each in self.by_code.get(code, ()))
        return [each for each in found if each.draft is not of.draft and of.is_kin(each)]
