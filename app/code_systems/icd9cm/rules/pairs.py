"""Codes that come in pairs: etiology with manifestation, and infection with organism."""

from notecoder.code_systems.icd9cm.code_sets import CodeSet
from notecoder.code_systems.icd9cm.rules.tables import read_table, tabular_note
from notecoder.coding.conventions.worksheet import Worksheet

ORGANISMS: dict[str, list[str]] = read_table("organisms")
_GERMS = CodeSet("041")
_TAKES_ORGANISM = CodeSet("590 595 597 599.0 601 604 614-616 680-686 711.0 730 790.7 996.6 998.5")
# Diabetes, hypertension and sepsis have rules of their own.
_INSTRUCTED = CodeSet("240-248 251-400 410-779 996-999")
_UNNAMED_PNEUMONIA = {"486"}


def etiology_and_manifestation(sheet: Worksheet) -> None:
    manifestations = set(sheet.tables.edits.get("principal_manifestation", []))
    for half in sheet.accepted():
        if half.partner and half.mentions[0].quality > 0.8:
            rule = "An underlying disease and its manifestation are coded together."
            sheet.add(half.partner, half.score, half.mentions, rule)
    for alone in sheet.accepted(manifestations):
        causes = tabular_note(sheet.tables.code_first, alone.code)
        if sheet.accepted(causes) or alone.partner:
            continue
        if named := [cause for cause in sheet.listed(causes) if cause.mentions[0].quality > 0.7]:
            rule = f"{alone.code} needs its underlying disease coded first."
            sheet.add(named[0].code, alone.score, named[0].mentions, rule)
        elif len(sheet.accepted()) == 1:
            sheet.overrule(alone, "A manifestation code never stands alone.")


def use_additional_code(sheet: Worksheet) -> None:
    """Obeyed when the note gives the fact in the same sentence."""
    for main in sheet.accepted(_INSTRUCTED):
        sentence = sheet.note.sentence[main.mentions[0].words[0]]
        for extra in sheet.named(tabular_note(sheet.tables.use_additional, main.code)):
            mention = extra.mentions[0]
            if mention.quality <= 0.5 or sheet.note.sentence[mention.words[0]] != sentence:
                continue
            others = (s.mentions[0].words for s in sheet.accepted() if s is not main)
            if all(map(set(mention.words).isdisjoint, others)):
                rule = f'{main.code} has a "use additional code" note for this.'
                sheet.add(extra.code, main.score * 0.6, extra.mentions, rule)


def infecting_organism(sheet: Worksheet) -> None:
    for germ in sheet.accepted(_GERMS):
        if not sheet.accepted(_TAKES_ORGANISM) and (sites := sheet.named(_TAKES_ORGANISM)):
            sheet.add(sites[0].code, germ.score, sites[0].mentions, None)
    for infection in sheet.accepted(_TAKES_ORGANISM):
        for words, (organism, _, _) in ORGANISMS.items():
            if mention := sheet.find(words, infection):
                rule = f"{infection.code} takes a second code for its organism."
                sheet.add(organism, infection.score * 0.9, [mention], rule)
                break
    for lobar in sheet.accepted({"481"}):
        if not sheet.find(r"lobar|pneumococc\w+|streptococc\w+|s pneumo\w*"):
            sheet.recode(lobar, "486", "Naming a lobe does not make a pneumonia pneumococcal.")
    for pneumonia in sheet.accepted(_UNNAMED_PNEUMONIA):
        for words, (_, _, code) in ORGANISMS.items():
            if sheet.find(
                rf"pneumonia (?:due|secondary) to (?:{words})|(?:{words}) pneumonia", pneumonia
            ):
                sheet.recode(pneumonia, code, "Pneumonia is coded by its organism.")
                break
