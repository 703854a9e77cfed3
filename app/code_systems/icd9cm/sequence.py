"""Puts the recommended codes in claim order."""

from collections import defaultdict

from notecoder.code_systems.icd9cm.code_sets import EXTERNAL_CAUSES, SYMPTOMS, CodeSet
from notecoder.code_systems.icd9cm.notation import kind_of
from notecoder.code_systems.icd9cm.rules.tables import tabular_note
from notecoder.coding.code_system import Sequence
from notecoder.coding.conventions.worksheet import Suggestion, Worksheet
from notecoder.text.assertion import HISTORICAL
from notecoder.text.sections import SECTION

# Each of these leads whenever it is on the claim, the earlier before the later.
_ALWAYS_LEAD = [CodeSet(c) for c in ("V30-V39", "V58.0 V58.1", "630-679", "960-989", "038 112.5")]
_NEVER_LEAD = CodeSet("E000-E999 995.9 785.52 041 905-909 V27")
_MINOR_PROCEDURES = CodeSet("87-99")
# Where the first code of the section is likely to be the reason for the encounter.
_SECTION_WORTH = {
    SECTION["discharge_diagnoses"]: 1.5,
    SECTION["assessment"]: 1.2,
    SECTION["admission_diagnoses"]: 0.6,
    SECTION["chief_complaint"]: 0.5,
    SECTION["none"]: 0.7,
}


def claim_order(sheet: Worksheet) -> Sequence:
    accepted = sheet.accepted()
    diagnoses = [s for s in accepted if kind_of(s.code) == "diagnosis"]
    procedures = [s.code for s in accepted if kind_of(s.code) == "procedure"]
    eligible = [s for s in diagnoses if _may_lead(s, diagnoses, sheet)]
    eligible = next(
        filter(None, ([s for s in eligible if s.code in c] for c in _ALWAYS_LEAD)), eligible
    )
    heads = _section_heads(eligible, sheet)
    lead = max(eligible, key=lambda s: heads[s.code] + _principal_score(s, sheet), default=None)
    secondary = [s.code for s in diagnoses if s is not lead]
    for code in list(secondary):
        underlying = tabular_note(sheet.tables.code_first, code)
        if later := [c for c in secondary[secondary.index(code) + 1 :] if c in underlying]:
            secondary.remove(code)
            secondary.insert(secondary.index(later[0]) + 1, code)
    return Sequence(
        lead.code if lead else None,
        sorted(secondary, key=lambda code: (code in EXTERNAL_CAUSES, code.startswith("V"))),
        sorted(procedures, key=_MINOR_PROCEDURES.__contains__),
    )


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


def _section_heads(eligible: list[Suggestion], sheet: Worksheet) -> defaultdict[str, float]:
    """What each code earns by being the first of its section."""
    worth, heads = dict(_SECTION_WORTH), defaultdict[str, float](float)
    for position, code in sorted((m.words[0], s.code) for s in eligible for m in s.mentions):
        heads[code] += worth.pop(int(sheet.note.section[position]), 0)
    return heads


def _principal_score(suggestion: Suggestion, sheet: Worksheet) -> float:
    label = sheet.knowledge.stem_label(suggestion.code)
    is_past = all(mention.flags & HISTORICAL for mention in suggestion.mentions)
    usual = float(sheet.knowledge.facts.principal_share[label])
    return suggestion.score + usual - 0.4 * (suggestion.code in SYMPTOMS) - 0.5 * is_past
