"""Codes that the index's brackets or the tabular list's notes join."""

from collections import ChainMap
from collections.abc import Mapping

from notecoder.code_systems.icd10cm.code_sets import SYMPTOMS, CodeSet, code_set
from notecoder.code_systems.icd10cm.notation import category
from notecoder.code_systems.icd10cm.rules.tables import tabular_note
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.coding.match.candidates import PLAIN_QUALITY

_INSTRUCTED = CodeSet("D50-E07 E15-E89 F01-F09 G00-H95 I40-N99")
# Organisms, drugs, substances, external causes and statuses have rules of their own.
_CITED = CodeSet("A00-B94 C00-E07 E15-F09 G00-H95 I16-N99 Q00-R63")
_BRACKETED = CodeSet("A00-E07 E15-E89 F04-N99")  # Diabetes and dementia have rules of their own.
# Where a "code first" note names no codes.
_UNCITED_CAUSES = {"I85.1": "K70.3 K74.3-K74.6"}
_PROSTATISM = CodeSet("N40.1 N40.3")
_SURE_QUALITY, _LEAST_QUALITY, _LEAST_CHANCE = 0.8, 0.5, 0.02


@rule(Step.LINK)
def etiology_and_manifestation(sheet: Worksheet) -> None:
    why = "An underlying disease and its manifestation are coded together."
    for half in sheet.accepted(_BRACKETED):
        if not half.partner or half.partner not in _BRACKETED:
            continue
        is_covered = any(s is not half for s in sheet.accepted(code_set(category(half.partner))))
        if half.mentions[0].quality > _SURE_QUALITY and not is_covered:
            sheet.derive(half.partner, [half], half.mentions, why)


@rule(Step.ACCOMPANY)
def manifestation_never_alone(sheet: Worksheet) -> None:
    manifestations = sheet.knowledge.edits.listed("principal_manifestation")
    for alone in sheet.accepted():
        if not manifestations[sheet.labels.index[alone.code]]:
            continue
        causes = tabular_note(sheet.labels, sheet.tables.code_first, alone.code)
        if sheet.accepted(causes) or sheet.accepted({alone.partner or ""}):
            continue
        if named := [s for s in sheet.named(causes) if s.mentions[0].quality > PLAIN_QUALITY]:
            why = f"{alone.code} needs its underlying disease coded first."
            sheet.derive(named[0].code, [alone], named[0].mentions, why)
        elif len(sheet.accepted()) == 1:
            sheet.overrule(alone, "A manifestation code never stands alone.")


@rule(Step.ACCOMPANY)
def instructed_codes(sheet: Worksheet) -> None:
    """A note of the tabular list is obeyed when the fact is given in the same sentence."""
    tables = sheet.tables
    notes: dict[str, Mapping[str, str]] = {
        "use additional code": tables.use_additional,
        "code first": ChainMap(_UNCITED_CAUSES, tables.code_first),
        "code also": tables.companions_cited,
    }
    for main in sheet.accepted(_INSTRUCTED):
        for kind, table in notes.items():
            cited = tabular_note(sheet.labels, table, main.code)
            # What the prostate does to the bladder is written all over a note.
            is_loose = main.code in _PROSTATISM
            elsewhere = sheet.named(cited) if is_loose else []
            for extra in dict.fromkeys([*sheet.named_with(main, cited), *elsewhere]):
                if extra.code in _CITED and _is_uncoded(sheet, extra, main):
                    why = f'{main.code} has a "{kind}" note for this.'
                    sheet.derive(extra.code, [main], extra.mentions, why)


@rule(Step.ACCOMPANY)
def stated_cause_is_coded(sheet: Worksheet) -> None:
    """The ranker takes it for a part of its effect's phrase, as in "anemia due to menorrhagia"."""
    for effect in sheet.accepted(_INSTRUCTED):
        blamed = {word for mention in effect.current for word in mention.attributes.cause or ()}
        for cause in sheet.named_with(effect, _INSTRUCTED) if blamed else []:
            if cause.is_inside(effect) and blamed.issuperset(cause.mentions[0].words):
                if _is_uncoded(sheet, cause, effect):
                    why = f"The stated cause of {effect.code} is coded too."
                    sheet.derive(cause.code, [effect], cause.mentions, why)
                break


def _is_uncoded(sheet: Worksheet, extra: Suggestion, main: Suggestion) -> bool:
    mention = extra.mentions[0]
    if extra.is_inside(main):
        # The ranker gives no chance to words inside a longer phrase, as in "BPH with nocturia".
        title = sheet.labels.title(main.code).lower()
        if any(sheet.sentences.text(range(w, w + 1))[:5] in title for w in mention.words):
            return False
    elif mention.quality <= _LEAST_QUALITY or extra.score < _LEAST_CHANCE or extra.is_past:
        return False
    kin = len("R39.12") if extra.code in SYMPTOMS else len("N18")
    return not any(
        any(map(mention.overlaps, s.mentions)) or s.code[:kin] == extra.code[:kin]
        for s in sheet.accepted()
        if s is not main
    )
