"""Puts the recommended codes in claim order."""

from collections import defaultdict
from functools import cache, partial

from notecoder.code_systems.icd10cm.code_sets import (
    EXTERNAL_CAUSES,
    INJURIES,
    OBSTETRIC,
    POISONINGS,
    SYMPTOMS,
    CodeSet,
)
from notecoder.code_systems.icd10cm.notation import kind_of
from notecoder.code_systems.icd10cm.rules.tables import EXPLAINED_SYMPTOMS, tabular_note
from notecoder.coding.code_system import Sequence
from notecoder.coding.conventions.precedence import (
    arose_in_hospital,
    causes_first,
    is_stated_reason,
)
from notecoder.coding.conventions.principal import choose_lead, with_followers
from notecoder.coding.conventions.suggestions import OUTRIGHT_EXACTNESS, Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.sections import SECTION

_NEVER_LEAD = CodeSet("B95-B97 R29.7 R40.21-R40.24 R65 V00-Y99 Z16-Z19 Z33.1 Z37 Z3A Z66-Z68")
_SECONDARY_EFFECTS = ("Adverse effect", "Underdosing")
# Each of these leads whenever it is on the claim, the earlier before the later.
_ALWAYS_LEAD = [CodeSet("Z38"), CodeSet("Z51.0 Z51.1"), OBSTETRIC]
# These lead where the note gives them as its reason, whatever is then found.
_REASONS_FOR_VISIT = CodeSet("Z00-Z04 Z08 Z09 Z12 Z33.2 Z34 Z39 Z40 Z42 Z43 Z47 Z48 Z52")
_BACKGROUND = CodeSet("Z14 Z15 Z20-Z28 Z51.5 Z53 Z55-Z65 Z72-Z99")
_FROM_HIV = CodeSet("A15-A19 A31 A81.2 B25 B37.81 B45 B58 B59 C46 C82-C85 R64")

# The weights are a logistic regression's on the labelled notes' first codes, rounded.
_KIND_WORTH = [
    (CodeSet("A02.1 A40 A41 B37.7 U07.1"), 2.7),
    (POISONINGS, 2.0),
    (CodeSet("I11.0 I13.0 I13.2"), 1.8),
    (INJURIES, 1.0),
    (CodeSet("D64.9 E03 E11.9 E66 E78 F17 F32.A F41.9 G47.3 I10 I12 I25.10 I25.2 I48"), -0.6),
    (CodeSet("J44.9 J45.909 K21.9 M81 N18 N40.0"), -0.6),
]
# For the first code of the section. The second earns half, and so on.
_SECTION_WORTH = {
    SECTION["discharge_diagnoses"]: 2.3,
    SECTION["assessment"]: 2.2,
    SECTION["none"]: 1.2,
    SECTION["admission_diagnoses"]: 1.0,
    SECTION["hospital_course"]: 1.0,
    SECTION["chief_complaint"]: 0.8,
}
_EARLIEST, _CHANCE, _USUALLY_LEADS, _COMMON = 1.5, 2.4, 3.2, -0.12
_CAME_WITH, _ON_OLD_LIST, _EXPLAINS_COMPLAINT = 0.6, -1.6, 1.6
_OLD_LISTS = (SECTION["past_history"], SECTION["medications"])
_ADMITTED = r"admitted|presents?|presented|presenting|here for|seen for|referred"
_CLOSE = 3.0  # A diagnosis worth this little less than the principal one could lead instead.
_SEPSIS = CodeSet("A02.1 A40 A41 B37.7")
_BEFORE_SEPSIS = CodeSet("B20 S00-T88")
_GUIDELINES = [
    (_ALWAYS_LEAD[0], "The birth leads a newborn's first record (I.C.16.a.2)."),
    (_ALWAYS_LEAD[1], "Cancer therapy leads an encounter that is chiefly for it (I.C.2.e.2)."),
    (OBSTETRIC, "An obstetric code comes before those of other chapters (I.C.15.a.1)."),
    (_SEPSIS, "Sepsis on admission comes before the infection that caused it (I.C.1.d.4)."),
    (POISONINGS, "A poisoning comes before its effects (I.C.19.e.5)."),
    (CodeSet("B20"), "HIV disease comes before the conditions that it causes (I.C.1.a.2)."),
    (_REASONS_FOR_VISIT, "It is the stated reason for the encounter, whatever was then found."),
]


def claim_order(sheet: Worksheet) -> Sequence:
    accepted = sheet.accepted()
    diagnoses = [s for s in accepted if kind_of(s.code) == "diagnosis"]
    procedures = [s.code for s in accepted if kind_of(s.code) == "procedure"]
    eligible = _foremost([s for s in diagnoses if _may_lead(s.code, sheet)], sheet)
    coded_first = cache(partial(tabular_note, sheet.labels, sheet.tables.code_first))
    placed = with_followers(sheet, eligible, coded_first)
    places, causes = _worth_of_places([*placed.values()]), _causes_of_complaints(sheet)
    worths = {s: places[each] + _worth(each, causes, sheet) for s, each in placed.items()}
    lead = choose_lead(
        sheet, worths, margin=_CLOSE, coded_first=coded_first, guidelines=_GUIDELINES
    )
    secondary = causes_first([s.code for s in diagnoses if s.code != lead.code], coded_first)
    return Sequence(
        lead.code,
        sorted(secondary, key=lambda code: (code in EXTERNAL_CAUSES, code.startswith("Z"))),
        sorted(procedures, key=_procedure_rank),
        lead.reason,
        list(lead.alternatives),
    )


def _procedure_rank(code: str) -> int:
    """An operation or a delivery, then a line, a tube or a look, then imaging and the rest."""
    if code[0] not in "01X":
        return 2
    return code[0] == "0" and (code[2] == "J" or (code[2] in "H9" and code[4] != "0"))


def _may_lead(code: str, sheet: Worksheet) -> bool:
    label, edits = sheet.labels.index[code], sheet.knowledge.edits
    if code in _NEVER_LEAD or sheet.labels.title(code).startswith(_SECONDARY_EFFECTS):
        return False
    is_unacceptable = not sheet.is_outpatient and edits.listed("principal_unacceptable")[label]
    return not (is_unacceptable or edits.listed("principal_manifestation")[label])


def _foremost(eligible: list[Suggestion], sheet: Worksheet) -> list[Suggestion]:
    """Those that the guidelines put before all the others."""
    groups = [[s for s in eligible if s.code in codes] for codes in _ALWAYS_LEAD]
    reasons = [s for s in eligible if s.code in _REASONS_FOR_VISIT and is_stated_reason(s)]
    eligible = next(filter(None, [*groups, reasons]), eligible)
    eligible = [s for s in eligible if not arose_in_hospital(s)] or eligible
    eligible = [s for s in eligible if s.code not in _BACKGROUND] or eligible
    if any(s.code in _FROM_HIV for s in eligible):
        eligible = [s for s in eligible if s.code == "B20"] or eligible
    eligible = [s for s in eligible if not _follows_another(s, eligible, sheet)] or eligible
    if any(s.code in _SEPSIS for s in eligible):
        eligible = [s for s in eligible if s.code != "U07.1"]  # I.C.1.g.1.b
    if sheet.grounds and any(s.code in _SEPSIS for s in eligible):
        # A stay's onsets are known well enough to say that the sepsis was there on admission.
        return [s for s in eligible if s.code in _SEPSIS or s.code in _BEFORE_SEPSIS]
    return eligible


def _follows_another(suggestion: Suggestion, others: list[Suggestion], sheet: Worksheet) -> bool:
    underlying = tabular_note(sheet.labels, sheet.tables.code_first, suggestion.code)
    return any(other.code in underlying for other in others if other is not suggestion)


def _worth_of_places(eligible: list[Suggestion]) -> defaultdict[Suggestion, float]:
    """What each earns by standing early in the note, and in a section that gives its reason."""
    worth = defaultdict[Suggestion, float](float)
    for section, most in [(None, _EARLIEST), *_SECTION_WORTH.items()]:
        starts = {
            s: min(words)
            for s in eligible
            if (words := [m.words[0] for m in s.mentions if section in (None, m.section)])
        }
        turns = {start: turn for turn, start in enumerate(sorted({*starts.values()}), 1)}
        for suggestion, start in starts.items():
            worth[suggestion] += most / turns[start]
    return worth


def _causes_of_complaints(sheet: Worksheet) -> list[CodeSet]:
    """What would explain the symptoms that the patient came with."""
    complaints = [
        s.code
        for s in sheet.listed(SYMPTOMS)
        if s.mentions[0].exactness > OUTRIGHT_EXACTNESS
        if is_stated_reason(s) or s.mentions[0].section == SECTION["admission_diagnoses"]
    ]
    return [causes for signs, causes in EXPLAINED_SYMPTOMS if any(c in signs for c in complaints)]


def _worth(suggestion: Suggestion, causes: list[CodeSet], sheet: Worksheet) -> float:
    code, mentions, facts = suggestion.code, suggestion.mentions, sheet.knowledge.facts
    label = sheet.knowledge.stem_label(code)
    came_with = any(m.attributes.onset == "poa" for m in mentions) or sheet.find(
        _ADMITTED, suggestion, reach=6
    )
    # Some document of a stay lists the chronic disease that flared up and led to it.
    is_old = not sheet.grounds and any(m.section in _OLD_LISTS for m in mentions)
    return (
        sum(worth for codes, worth in _KIND_WORTH if code in codes)
        + _CHANCE * suggestion.score
        + _USUALLY_LEADS * float(facts.principal_share[label])
        + _COMMON * float(facts.log_uses[label])
        + _CAME_WITH * bool(came_with)
        + _ON_OLD_LIST * is_old
        + _EXPLAINS_COMPLAINT * any(code in codes for codes in causes)
    )
