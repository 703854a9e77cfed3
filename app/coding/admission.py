"""Whether each diagnosis was present on admission, by the guidelines' Appendix I."""

from collections import defaultdict
from functools import cache, cached_property

from notecoder.coding.claim import Poa
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.coding.onset_wording import OnsetWording
from notecoder.coding.timeline import Phase, Timeline
from notecoder.runtime.interruption import stopping_point
from notecoder.text.assertion import CONSIDERED, NEGATED, NOT_THE_CASE, UNCERTAIN

_WRITTEN_LATER = {Phase.FIRST_DAY, Phase.LATER, Phase.MUCH_LATER}


def has_poa(sheet: Worksheet) -> bool:
    """A bundle with no list of exempt codes is of a system that reports no indicator."""
    return not sheet.is_outpatient and bool(sheet.knowledge.edits.listed("poa_exempt").any())


def date_onsets(sheet: Worksheet, timeline: Timeline) -> dict[str, Poa]:
    """Each recommended diagnosis's indicator. Its mentions are marked too, for the claim order."""
    diagnoses = [s for s in sheet.accepted() if sheet.knowledge.kind_of(s.code) == "diagnosis"]
    onsets = _Onsets(sheet, timeline, diagnoses)
    found = {s.code: onsets.of(s) for s in diagnoses}
    companions = sheet.knowledge.system.course.companions
    beside: defaultdict[int, set[Poa]] = defaultdict(set)  # By sentence.
    for main in (s for s in diagnoses if s.code not in companions):
        for mention in main.mentions:
            beside[mention.sentence].add(found[main.code])
    for s in diagnoses:
        theirs = {poa for mention in s.mentions for poa in beside[mention.sentence]}
        if s.code in companions and len(theirs) == 1:
            (found[s.code],) = theirs
        s.mentions = [_marked(mention, found[s.code]) for mention in s.mentions]
    exempt = sheet.knowledge.edits.listed("poa_exempt")
    return {c: "exempt" if exempt[sheet.labels.index[c]] else poa for c, poa in found.items()}


def _marked(mention: Mention, poa: Poa) -> Mention:
    said = mention.attributes
    if poa == "N":
        return mention._replace(attributes=said._replace(onset="hospital"))
    is_mistaken = said.onset == "hospital"
    return mention._replace(attributes=said._replace(onset=None)) if is_mistaken else mention


class _Onsets:
    def __init__(self, sheet: Worksheet, timeline: Timeline, diagnoses: list[Suggestion]) -> None:
        self._sheet, self._timeline = sheet, timeline
        self._course = course = sheet.knowledge.system.course
        named = {word for s in diagnoses for m in s.mentions if m.quality for word in m.words}
        self._wording = OnsetWording(sheet.sentences, named)
        self._on_arrival: defaultdict[int, set[str]] = defaultdict(set)  # By category.
        self._diagnosed: set[str] = set()
        self._lasting_words: set[int] = set()
        for code, mentions in timeline.named:
            if arrived := self._arrived(code, mentions):
                self._on_arrival[self._category(code)].add(code)
                if not all(mention.flags & (UNCERTAIN | CONSIDERED) for mention in arrived):
                    self._diagnosed.add(code)
                if code in course.lasting:
                    self._lasting_words.update(w for mention in arrived for w in mention.words)
        self._was_treated = len(diagnoses) < len(sheet.accepted())
        self._is_shown = cache(self._shows)

    def of(self, diagnosis: Suggestion) -> Poa:
        stopping_point()
        code, course = diagnosis.code, self._course
        stated = set(map(self._wording.stated, diagnosis.mentions))
        if "N" in stated or "U" in stated:
            return "N" if "N" in stated else "U"
        if "Y" in stated or code in course.lasting or diagnosis.is_past:
            return "Y"
        kin = self._on_arrival[self._category(code)]
        stem = self._sheet.knowledge.system.stem_of(self._sheet.labels, code)
        is_complication = code in course.of_hospital or code in course.of_procedures
        if stem in kin:
            # What was only suspected at first is confirmed later, unless it is said to be new.
            is_open = is_complication and stem not in self._diagnosed
            is_new = is_open and any(self._arose(m, by_date=False) for m in diagnosis.current)
            return "N" if is_new else "Y"
        if kin and (code in course.recurring or not is_complication):
            return "Y"
        # A combination may have its chronic part from the admission, and the rest from later.
        own = [m for m in diagnosis.current if self._lasting_words.isdisjoint(m.words)]
        mentions = own if is_complication else diagnosis.current
        if any(self._arose(m, is_complication or code in course.passing) for m in mentions):
            return "N"
        if self._arrived(code, mentions) or any(map(self._wording.came_with, mentions)):
            return "Y"
        return "N" if is_complication and self._is_new(code, mentions) else "Y"

    def _arose(self, mention: Mention, by_date: bool) -> bool:
        if self._timeline.phase(mention) in (Phase.ARRIVAL, Phase.UNKNOWN):
            is_read_so = by_date and mention.attributes.onset == "hospital"
            return is_read_so and self._timeline.phase(mention) == Phase.UNKNOWN
        return self._wording.arose(mention, by_date)

    def _is_new(self, code: str, mentions: list[Mention]) -> bool:
        """No wording says when it began, so where it first appears has to."""
        course, has_arrival_notes = self._course, self._timeline.has_arrival_notes
        if code in course.of_procedures:
            is_known = bool(self._on_arrival[self._category(code)])
            return not is_known and (has_arrival_notes or self._was_treated)
        first = min(_WRITTEN_LATER.intersection(map(self._timeline.phase, mentions)), default=None)
        if not has_arrival_notes or (first != Phase.MUCH_LATER and self._has_signs(code)):
            return False
        if first == Phase.FIRST_DAY:
            return code in course.of_treatment
        is_late = first is not None or code not in course.of_admission
        return is_late or self._has_signs(code, on_arrival=False)

    def _has_signs(self, code: str, on_arrival: bool = True) -> bool:
        patterns = (words for codes, words in self._course.signs if code in codes)
        return any(self._is_shown(pattern, on_arrival) for pattern in patterns)

    def _shows(self, pattern: str, on_arrival: bool) -> bool:
        for span in (
            self._accounts_of_arrival if on_arrival else self._timeline.spans(Phase.LOOKING_BACK)
        ):
            stopping_point()
            found = self._sheet.sentences.search(pattern, span)
            signs = (m for _, m in found if not m.flags & NOT_THE_CASE and not m.is_past)
            if any(on_arrival or self._wording.arose(sign, by_date=True) for sign in signs):
                return True
        return False

    @cached_property
    def _accounts_of_arrival(self) -> list[range]:
        whole = range(len(self._timeline.phases))
        return [*self._timeline.spans(Phase.ARRIVAL), *self._wording.of_arrival(whole)]

    def _arrived(self, code: str, mentions: list[Mention]) -> list[Mention]:
        has_history = code in self._course.recurring or code in self._course.lasting
        return [
            m
            for m in mentions
            if self._timeline.phase(m) == Phase.ARRIVAL and m.quality and not m.flags & NEGATED
            if has_history or not m.is_past
        ]

    def _category(self, code: str) -> int:
        return int(self._sheet.knowledge.facts.category[self._sheet.labels.index[code]])
