"""Conventions that hold in every chapter."""

from bisect import bisect_left
from collections import defaultdict

from notecoder.code_systems.icd9cm.code_sets import CodeSet, code_set, is_prefix
from notecoder.code_systems.icd9cm.notation import category, kind_of
from notecoder.code_systems.icd9cm.rules.tables import EXPLAINED_SYMPTOMS, read_table, tabular_note
from notecoder.coding.conventions.worksheet import Mention, Suggestion, Worksheet
from notecoder.text.assertion import NEGATED, UNCERTAIN
from notecoder.text.sections import SECTION

_TABLE = read_table("general")
_COMBINATIONS = [(CodeSet(a), CodeSet(b), code) for a, b, code in _TABLE["combinations"]]
_SUPERSEDED = [(CodeSet(vague), finer) for vague, finer in _TABLE["superseded"].items()]
_EXPLAINABLE = CodeSet(" ".join(read_table("symptoms")))
_LEAST_PART, _SURE = 0.1, 0.7
_ABNORMAL_FINDINGS = CodeSet("275 276 285.9 287.5 288.5 288.6 790-796")
# Siblings here name different things, not one thing more or less exactly.
_UNRELATED_SIBLINGS = CodeSet("V01-V91 E000-E999 00-99 041 272 305 355 455 780-799 959")


def one_code_for_one_mention(sheet: Worksheet) -> None:
    kept_on: defaultdict[int, list[Suggestion]] = defaultdict(list)  # By word.
    for suggestion in sheet.accepted():
        own = {word for mention in suggestion.mentions for word in mention.words}
        if suggestion.rule is None and all(
            any(_compete(sheet, suggestion, other) for other in kept_on[word]) for word in own
        ):
            sheet.overrule(suggestion, "Another code accounts for the same words.")
        else:
            for word in own:
                kept_on[word].append(suggestion)


def _compete(sheet: Worksheet, one: Suggestion, other: Suggestion) -> bool:
    """One mention can rightly give a disease, a status, a cause and a procedure."""
    if len({(kind_of(s.code), s.code[0] if s.code[0] in "VE" else "") for s in (one, other)}) > 1:
        return False
    if one.partner == other.code or other.partner == one.code:
        return False
    if category(one.code) != category(other.code) and one.score > _SURE:
        return False
    return not any(
        second.code in tabular_note(notes, first.code)
        for notes in (sheet.tables.use_additional, sheet.tables.code_first)
        for first, second in ((one, other), (other, one))
    )


def most_specific(sheet: Worksheet) -> None:
    """A vague code gives way to an exact one for the same condition."""
    for vague in sheet.accepted():
        if exact := [s for s in sheet.accepted(_finer_codes(sheet, vague.code)) if s is not vague]:
            sheet.overrule(vague, f"{exact[0].code} says the same more exactly.")


def _finer_codes(sheet: Worksheet, vague: str) -> CodeSet:
    finer = [codes for coarse, codes in _SUPERSEDED if vague in coarse]
    title = sheet.labels.titles[sheet.labels.index[vague]].lower()
    is_default = vague.endswith(".9") or (len(vague) == 6 and vague.endswith("0"))
    if (
        is_default
        and is_prefix(vague[:-1])
        and vague not in _UNRELATED_SIBLINGS
        and ("unspecified" in title or "without" in title)
    ):
        finer.append(vague[:-1].rstrip("."))
    return code_set(" ".join(finer))


def combination_codes(sheet: Worksheet) -> None:
    for first, second, code in _COMBINATIONS:
        # The ranker has seen that the parts go uncoded, so it may recommend only one of them.
        if not (ones := _parts(sheet, first)) or not (others := _parts(sheet, second)):
            continue
        parts = [ones[0], others[0]]
        apart = set(parts[0].mentions[0].words).isdisjoint(parts[1].mentions[0].words)
        if not apart or not any(map(sheet.recommends, parts)):
            continue
        rule = f"One code covers both {parts[0].code} and {parts[1].code}."
        sheet.add(code, max(p.score for p in parts), [p.mentions[0] for p in parts], rule)
    for first, second, code in _COMBINATIONS:
        if code in sheet.suggestions and sheet.recommends(sheet.suggestions[code]):
            for part in _parts(sheet, first) + _parts(sheet, second):
                sheet.put_aside(part, "combined")


def _parts(sheet: Worksheet, codes: CodeSet) -> list[Suggestion]:
    return [s for s in sheet.named(codes) if s.score > _LEAST_PART and s.mentions[0].quality > 0.7]


def acute_and_chronic(sheet: Worksheet) -> None:
    if not sheet.find("acute (?:on|and) chronic"):
        return
    for words, codes in _TABLE["acute_and_chronic"].items():
        mention = sheet.find(f"acute (?:on|and) chronic {words}")
        if mention and (either := sheet.accepted(code_set(" ".join(map(category, codes))))):
            for code in codes:
                if not sheet.accepted(code_set(code[:-1] if code.endswith(".9") else code)):
                    rule = "Acute on chronic disease takes both codes where no one code covers it."
                    sheet.add(code, either[0].score, [mention], rule)


def explained_symptoms(sheet: Worksheet) -> None:
    for sign in sheet.named(_EXPLAINABLE):
        for signs, causes in EXPLAINED_SYMPTOMS:
            if sign.code in signs and (cause := sheet.accepted(causes)):
                sheet.overrule(
                    sign, f"A routine symptom of {cause[0].code} is not coded beside it."
                )


def results_are_not_diagnoses(sheet: Worksheet) -> None:
    if sheet.encounter.setting == "outpatient":
        return
    for finding in sheet.accepted(_ABNORMAL_FINDINGS):
        if all(sheet.note.section[m.words[0]] == SECTION["results"] for m in finding.mentions):
            sheet.overrule(
                finding, "A test result is coded only once the clinician says that it matters."
            )


def excluded_after_study(sheet: Worksheet) -> None:
    """A diagnosis that was only ever suspected, and later denied, gets no code."""
    words = sheet.note.words
    denials: defaultdict[str, list[int]] = defaultdict(list)
    for position in (sheet.note.flags & NEGATED).nonzero()[0].tolist():
        denials[words[position]].append(position)
    for suspected in sheet.accepted():
        if not all(_is_provisional(sheet, mention) for mention in suspected.mentions):
            continue
        named = {words[position] for position in suspected.mentions[0].words}
        after = max(mention.words[-1] for mention in suspected.mentions) + 1
        later = [denials[word][bisect_left(denials[word], after) :][: len(named)] for word in named]
        if all(later):
            denied = sorted(position for positions in later for position in positions)
            suspected.mentions = [Mention(tuple(denied[: len(named)]), NEGATED)]
            sheet.put_aside(suspected, "negated")
    for hedged in sheet.accepted():
        if all(mention.flags & UNCERTAIN for mention in hedged.mentions):
            hedged.rule = (
                hedged.rule or "For an inpatient, a diagnosis still hedged is coded as certain."
            )


def _is_provisional(sheet: Worksheet, mention: Mention) -> bool:
    return (
        bool(mention.flags & UNCERTAIN)
        and sheet.note.section[mention.words[0]] != SECTION["discharge_diagnoses"]
    )


def sex_specific_codes(sheet: Worksheet) -> None:
    """A condition with one code for women and another for men follows the patient."""
    if sheet.encounter.sex != "male":
        return
    for female, male in _TABLE["by_sex"].items():
        rule = "The patient is male, and this condition has its own code in men."
        if female in sheet.set_aside and sheet.set_aside[female].reason == "sex":
            sheet.add(male, 0.6, sheet.set_aside[female].mentions, rule)
        for found in sheet.named({female}):
            sheet.add(male, max(found.score, 0.5), found.mentions, rule)
            sheet.put_aside(found, "sex")
