"""The organism behind an infection."""

from typing import NamedTuple

from notecoder.code_systems.icd9cm.code_sets import CodeSet
from notecoder.code_systems.icd9cm.rules.tables import read_table
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet


class Organism(NamedTuple):
    as_cause: str
    septicemia: str
    pneumonia: str


_ORGANISMS = {words: Organism(*codes) for words, codes in read_table("organisms").items()}
_GERMS, _SEPTICEMIAS = CodeSet("041"), CodeSet("038")
_TAKES_ORGANISM = CodeSet(
    "324 421.0 590 595 597 599.0 601 604 614-616 680-686 711.0 730 771.81 771.82 790.7"
    " 996.6 997.31 998.5 999.3"
)
_SITES = CodeSet("590 595 599.0 681 682 711.0")
_SEPSIS = CodeSet("038 995.91 995.92 785.52")


def organism_beside(
    sheet: Worksheet, *about: Suggestion | Mention
) -> tuple[Organism, Mention] | None:
    for words, organism in _ORGANISMS.items():
        if mention := sheet.find(words, *about):
            return organism, mention
    return None


@rule(Step.SHARPEN)
def culture_is_not_septicemia(sheet: Worksheet) -> None:
    septicemias = sheet.accepted(_SEPTICEMIAS)
    if not septicemias or sheet.find(r"sep(?:sis|tic\w*)", *sheet.matched(_SEPSIS)):
        return
    for septicemia in septicemias:
        why = "Without the word sepsis, an organism is only the cause of an infection."
        if found := organism_beside(sheet, septicemia):
            sheet.replace([septicemia], found[0].as_cause, why)


@rule(Step.SHARPEN)
def pneumonia_by_organism(sheet: Worksheet) -> None:
    for lobar in sheet.accepted({"481"}):
        if not sheet.find(r"lobar|pneumococc\w+|streptococc\w+|s pneumo\w*", lobar):
            sheet.replace([lobar], "486", "Naming a lobe does not make a pneumonia pneumococcal.")
    for pneumonia in sheet.accepted({"486"}):
        for words, organism in _ORGANISMS.items():
            if sheet.find_cause(words, pneumonia) or sheet.find(
                f"(?:{words}) pneumonia", pneumonia
            ):
                sheet.replace(
                    [pneumonia], organism.pneumonia, "Pneumonia is coded by its organism."
                )
                break


@rule(Step.LINK)
def infection_of_organism(sheet: Worksheet) -> None:
    for germ in sheet.accepted(_GERMS)[:1]:
        if all(s.code in _GERMS or not s.shares_sentence(germ) for s in sheet.accepted()):
            for site in list(filter(germ.shares_sentence, sheet.named(_SITES)))[:1]:
                sheet.derive(site.code, [germ], site.mentions, "An organism needs its infection.")


@rule(Step.LINK)
def infecting_organism(sheet: Worksheet) -> None:
    for infection in sheet.accepted(_TAKES_ORGANISM):
        if found := organism_beside(sheet, *(infection.current or infection.mentions)):
            why = f"{infection.code} takes a second code for its organism."
            sheet.derive(found[0].as_cause, [infection], [found[1]], why)
