"""Codes that the index or the tabular list joins."""

from notecoder.code_systems.icd9cm.code_sets import CodeSet, code_set
from notecoder.code_systems.icd9cm.completion import DIABETES
from notecoder.code_systems.icd9cm.notation import category
from notecoder.code_systems.icd9cm.rules.tables import tabular_note
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.coding.match.candidates import PLAIN_QUALITY

# Diabetes, hypertension and sepsis have rules of their own. Under 303 the note lists what
# alcoholism may cause, and the lexicon finds "alcohol" in each.
_INSTRUCTED = CodeSet("240-248 251-302 306-400 410-759 996-999")
_SURE_QUALITY, _LEAST_QUALITY = 0.8, 0.5


@rule(Step.LINK)
def etiology_and_manifestation(sheet: Worksheet) -> None:
    for half in sheet.accepted():
        if not half.partner or half.code in DIABETES or half.partner in DIABETES:
            continue
        is_covered = any(s is not half for s in sheet.accepted(code_set(category(half.partner))))
        if half.mentions[0].quality > _SURE_QUALITY and not is_covered:
            why = "An underlying disease and its manifestation are coded together."
            sheet.derive(half.partner, [half], half.mentions, why)


@rule(Step.LINK)
def manifestation_never_alone(sheet: Worksheet) -> None:
    for alone in sheet.accepted(set(sheet.tables.edits.get("principal_manifestation", []))):
        causes = tabular_note(sheet.tables.code_first, alone.code)
        if sheet.accepted(causes) or alone.partner:
            continue
        if named := [s for s in sheet.listed(causes) if s.mentions[0].quality > PLAIN_QUALITY]:
            why = f"{alone.code} needs its underlying disease coded first."
            sheet.derive(named[0].code, [alone], named[0].mentions, why)
        elif len(sheet.accepted()) == 1:
            sheet.overrule(alone, "A manifestation code never stands alone.")


@rule(Step.LINK)
def use_additional_code(sheet: Worksheet) -> None:
    """Obeyed when the note gives the fact in the same sentence."""
    for main in sheet.accepted(_INSTRUCTED):
        for extra in sheet.named_with(main, tabular_note(sheet.tables.use_additional, main.code)):
            mention = extra.mentions[0]
            if mention.quality <= _LEAST_QUALITY:
                continue
            others = [s for s in sheet.accepted() if s is not main]
            if not any(
                mention.overlaps(s.mentions[0]) or category(s.code) == category(extra.code)
                for s in others
            ):
                why = f'{main.code} has a "use additional code" note for this.'
                sheet.derive(extra.code, [main], extra.mentions, why)
