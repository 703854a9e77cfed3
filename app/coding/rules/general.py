"""Conventions that hold in every chapter."""

from app.codes.icd9 import EXTERNAL_CAUSES, CodeSet, category, kind_of
from app.coding.rules.tables import EXPLAINED_SYMPTOMS, code_pairs, read_table, tabular_note
from app.coding.sheet import Mention, Sheet, Suggestion
from app.text.assertion import NEGATED, UNCERTAIN
from app.text.sections import SECTION

_TABLE = read_table("general")
_COMBINATIONS = [(CodeSet(a), CodeSet(b), code) for a, b, code in _TABLE["combinations"]]
_SUPERSEDED = code_pairs(_TABLE["superseded"])
_APPROACHES = code_pairs(_TABLE["approaches"])
_ABNORMAL_FINDINGS = CodeSet("275 276 285.9 287.5 288.5 288.6 790-796")
# Fifth digits here name different things, not one thing more or less exactly.
_UNRELATED_SIBLINGS = CodeSet("V01-V91 E000-E999 780-799")


def one_code_for_one_mention(sheet: Sheet) -> None:
    kept: list[Suggestion] = []
    for suggestion in sheet.accepted():
        rivals = [other for other in kept if _compete(sheet, suggestion, other)]
        claimed = {word for rival in rivals for mention in rival.mentions for word in mention.words}
        if all(claimed.issuperset(mention.words) for mention in suggestion.mentions):
            sheet.overrule(suggestion, "Another code accounts for the same words.")
        else:
            kept.append(suggestion)


def _compete(sheet: Sheet, one: Suggestion, other: Suggestion) -> bool:
    if kind_of(one.code) != kind_of(other.code) or (one.code in EXTERNAL_CAUSES) != (
        other.code in EXTERNAL_CAUSES
    ):
        return False
    if one.partner == other.code or other.partner == one.code:
        return False
    if category(one.code) == category(other.code):
        return True
    return kind_of(one.code) == "diagnosis" and not any(
        second.code in tabular_note(notes, first.code)
        for notes in (sheet.tables.use_additional, sheet.tables.code_first)
        for first, second in ((one, other), (other, one))
    )


def most_specific(sheet: Sheet) -> None:
    """A vague code gives way to an exact one for the same condition."""
    accepted = sheet.accepted()
    for vague in accepted:
        exact = [
            s
            for s in accepted
            if s is not vague and s.recommended and _refines(sheet, s.code, vague.code)
        ]
        if exact:
            sheet.overrule(vague, f"{exact[0].code} says the same more exactly.")


def _refines(sheet: Sheet, exact: str, vague: str) -> bool:
    if len(vague) == 6 and exact[:5] == vague[:5] and vague not in _UNRELATED_SIBLINGS:
        title = sheet.labels.titles[sheet.labels.index[vague]].lower()
        return vague.endswith("0") and ("unspecified" in title or "without" in title)
    return any(exact in finer for coarse, finer in _SUPERSEDED if vague in coarse)


def combination_codes(sheet: Sheet) -> None:
    for first, second, code in _COMBINATIONS:
        if not (ones := sheet.accepted(first)) or not (others := sheet.accepted(second)):
            continue
        parts = [ones[0], others[0]]
        rule = f"One code covers both {parts[0].code} and {parts[1].code}."
        sheet.add(code, max(p.score for p in parts), [p.mentions[0] for p in parts], rule)
    for first, second, code in _COMBINATIONS:
        if sheet.accepted({code}):
            for part in sheet.accepted(first) + sheet.accepted(second):
                sheet.put_aside(part, "combined")


def acute_and_chronic(sheet: Sheet) -> None:
    if not sheet.find("acute (?:on|and) chronic"):
        return
    for words, codes in _TABLE["acute_and_chronic"].items():
        mention = sheet.find(f"acute (?:on|and) chronic {words}")
        if mention and (either := sheet.accepted(CodeSet(" ".join(map(category, codes))))):
            for code in codes:
                if not sheet.accepted(CodeSet(code[:-1] if code.endswith(".9") else code)):
                    rule = "Acute on chronic disease takes both codes where no one code covers it."
                    sheet.add(code, either[0].score, [mention], rule)


def explained_symptoms(sheet: Sheet) -> None:
    accepted = sheet.accepted()
    for signs, causes in EXPLAINED_SYMPTOMS:
        for sign in (s for s in accepted if s.code in signs):
            if cause := next((s for s in accepted if s.code in causes), None):
                sheet.overrule(sign, f"A routine symptom of {cause.code} is not coded beside it.")


def test_results_are_not_diagnoses(sheet: Sheet) -> None:
    if sheet.encounter.setting == "outpatient":
        return
    for finding in sheet.accepted(_ABNORMAL_FINDINGS):
        if all(sheet.note.section[m.words[0]] == SECTION["results"] for m in finding.mentions):
            sheet.overrule(
                finding, "A test result is coded only once the clinician says that it matters."
            )


def excluded_after_study(sheet: Sheet) -> None:
    """A diagnosis that was only ever suspected, and later denied, gets no code."""
    words, flags = sheet.note.words, sheet.note.flags
    for suspected in sheet.accepted():
        if not all(_is_provisional(sheet, mention) for mention in suspected.mentions):
            continue
        named = {words[position] for position in suspected.mentions[0].words}
        after = max(mention.words[-1] for mention in suspected.mentions) + 1
        denied = [
            p
            for p in (after + (flags[after:] & NEGATED).nonzero()[0]).tolist()
            if words[p] in named
        ]
        if {words[position] for position in denied} == named:
            suspected.mentions = [Mention(tuple(denied[: len(named)]), NEGATED)]
            sheet.put_aside(suspected, "negated")
    for hedged in sheet.accepted():
        if all(mention.flags & UNCERTAIN for mention in hedged.mentions):
            hedged.rule = (
                hedged.rule or "For an inpatient, a diagnosis still hedged is coded as certain."
            )


def _is_provisional(sheet: Sheet, mention: Mention) -> bool:
    return (
        bool(mention.flags & UNCERTAIN)
        and sheet.note.section[mention.words[0]] != SECTION["discharge_diagnoses"]
    )


def approach_is_not_coded(sheet: Sheet) -> None:
    for approaches, operations in _APPROACHES:
        for approach in sheet.accepted(approaches):
            if operation := sheet.accepted(operations):
                sheet.overrule(approach, f"It is part of {operation[0].code}, and not coded apart.")
