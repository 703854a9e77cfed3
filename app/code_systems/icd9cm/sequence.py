"""Puts the recommended codes in claim order."""

import math
from functools import cache, partial

from notecoder.code_systems.icd9cm.code_sets import EXTERNAL_CAUSES, SYMPTOMS, CodeSet
from notecoder.code_systems.icd9cm.notation import kind_of
from notecoder.code_systems.icd9cm.rules.tables import tabular_note
from notecoder.coding.code_system import Sequence
from notecoder.coding.conventions.precedence import (
    arose_in_hospital,
    causes_first,
    is_stated_reason,
    section_heads,
)
from notecoder.coding.conventions.principal import choose_lead
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.sections import SECTION

# Each of these leads whenever it is why the patient came, the earlier before the later.
_GUIDELINES = [
    (CodeSet("V30-V39"), "The birth leads a newborn's first record."),
    (CodeSet("V58.0 V58.1"), "Cancer therapy leads an encounter that is chiefly for it."),
    (CodeSet("630-679"), "An obstetric code comes before those of other chapters."),
    (CodeSet("960-989"), "A poisoning comes before its effects."),
    (CodeSet("996.6 999.3"), "An infection from a device or from care comes before its effects."),
    (CodeSet("038 112.5"), "Septicemia on admission comes before the infection that caused it."),
]
_ALWAYS_LEAD = [codes for codes, _ in _GUIDELINES]
_NEVER_LEAD = CodeSet("E000-E999 995.9 785.52 041 905-909 V27 707.2 365.7 V85")
# These lead where the note gives them as its reason, whatever is then found.
_REASONS_FOR_VISIT = CodeSet("V54 V55 V57 V58.3 V58.4 V58.7 V72.8 V76 V82")
_BACKGROUND = CodeSet("V10-V19 V42-V46 V49 V58.6 V87 V88")
_FROM_HIV = CodeSet("010-018 031 078.5 112.4 112.84 117.5 130 136.3 176 200 321.0 799.4")
_MINOR_PROCEDURES = CodeSet("87-99")
# Where the first code of the section is likely to be the reason for the encounter.
_SECTION_WORTH = {
    SECTION["discharge_diagnoses"]: 1.5,
    SECTION["assessment"]: 1.2,
    SECTION["admission_diagnoses"]: 0.6,
    SECTION["chief_complaint"]: 0.5,
    SECTION["none"]: 0.7,
}
_CLOSE = 1.5  # A diagnosis worth this little less than the principal one could lead instead.


def claim_order(sheet: Worksheet) -> Sequence:
    accepted = sheet.accepted()
    diagnoses = [s for s in accepted if kind_of(s.code) == "diagnosis"]
    procedures = [s.code for s in accepted if kind_of(s.code) == "procedure"]
    eligible = _foremost([s for s in diagnoses if _may_lead(s, diagnoses, sheet)])
    heads = section_heads(eligible, _SECTION_WORTH)
    coded_first = cache(partial(tabular_note, sheet.tables.code_first))
    worths = {s: heads[s.code] + _principal_score(s, sheet) for s in eligible}
    lead = choose_lead(
        sheet, worths, margin=_CLOSE, coded_first=coded_first, guidelines=_GUIDELINES
    )
    secondary = causes_first([s.code for s in diagnoses if s.code != lead.code], coded_first)
    return Sequence(
        lead.code,
        sorted(secondary, key=lambda code: (code in EXTERNAL_CAUSES, code.startswith("V"))),
        sorted(procedures, key=_MINOR_PROCEDURES.__contains__),
        lead.reason,
        list(lead.alternatives),
    )


def _foremost(eligible: list[Suggestion]) -> list[Suggestion]:
    """Those that the guidelines put before all the others."""
    eligible = [s for s in eligible if not arose_in_hospital(s)] or eligible
    eligible = [s for s in eligible if s.code not in _BACKGROUND] or eligible
    if any(s.code in _FROM_HIV for s in eligible):
        eligible = [s for s in eligible if s.code == "042"] or eligible
    groups = [[s for s in eligible if s.code in codes] for codes in _ALWAYS_LEAD]
    reasons = [s for s in eligible if s.code in _REASONS_FOR_VISIT and is_stated_reason(s)]
    return next(filter(None, [*groups, reasons]), eligible)


def _may_lead(suggestion: Suggestion, diagnoses: list[Suggestion], sheet: Worksheet) -> bool:
    code, label = suggestion.code, sheet.labels.index[suggestion.code]
    if code in _NEVER_LEAD or sheet.knowledge.edits.listed("principal_manifestation")[label]:
        return False
    if (
        sheet.encounter.setting == "inpatient"
        and sheet.knowledge.edits.listed("principal_unacceptable")[label]
    ):
        return False
    underlying = tabular_note(sheet.tables.code_first, code)
    return not any(other.code in underlying for other in diagnoses if other is not suggestion)


def _principal_score(suggestion: Suggestion, sheet: Worksheet) -> float:
    label = sheet.knowledge.stem_label(suggestion.code)
    usual = float(sheet.knowledge.facts.principal_share[label])
    came_with = any(mention.attributes.onset == "poa" for mention in suggestion.mentions)
    is_symptom = suggestion.code in SYMPTOMS
    return (
        suggestion.score
        + usual
        + 0.5 * (came_with and not is_symptom)
        + 0.3 * math.log(len(suggestion.mentions))
        - 0.4 * is_symptom
        - 0.5 * suggestion.is_past
    )
