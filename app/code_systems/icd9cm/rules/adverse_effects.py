"""A drug rightly taken: the reaction, then the drug's E code."""

from notecoder.code_systems.icd9cm.code_sets import POISONINGS, SYMPTOMS, CodeSet
from notecoder.code_systems.icd9cm.rules.drug_names import DrugRow
from notecoder.code_systems.icd9cm.rules.tables import by_codes
from notecoder.coding.conventions.drug_use import SKIPPED, blamed_drugs, why_no_reaction
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_ADVERSE_EFFECTS = CodeSet("E930-E949")
_EFFECTS = CodeSet("001-799 995")
_LEAST_CHANCE, _LEAST_SYMPTOM = 0.01, 0.1
_UNNAMED_DRUG, _CHEMOTHERAPY = "E947.9", ("E933.1", "E930.7")
# A condition, and its own code when any drug causes it, or when chemotherapy does.
_DRUG_INDUCED = by_codes(
    {
        "782.1 692.9": ("693.0", "693.0"),
        "708.9": ("708.0", "708.0"),
        "356.9": ("357.6", "357.6"),
        "359.9": ("359.4", "359.4"),
        "288.00": ("288.03", "288.03"),
        "284.19": ("284.12", "284.11"),
        "285.9": ("", "285.3"),
        "458.9": ("458.29", "458.29"),
        "293.0": ("292.81", "292.81"),
        "564.00": ("564.09", "564.09"),
    }
)


def _blamed_drugs(sheet: Worksheet, effect: Suggestion) -> list[tuple[DrugRow, Mention]]:
    return [(DrugRow(*row), name) for row, name in blamed_drugs(sheet, effect)]


@rule(Step.SHARPEN)
def drug_induced_form(sheet: Worksheet) -> None:
    for conditions, codes in _DRUG_INDUCED:
        for effect in [s for s in sheet.named(conditions) if s.score > _LEAST_CHANCE][:1]:
            for row, name in _blamed_drugs(sheet, effect)[:1]:
                if code := codes[row.therapeutic in _CHEMOTHERAPY]:
                    why = "This condition has its own code when a drug causes it."
                    sheet.derive(code, [], [effect.mentions[0], name], why)


@rule(Step.LINK)
def reaction_to_drug(sheet: Worksheet) -> None:
    """The ranker marks a symptom down when anything is blamed for it."""
    for symptom in [] if sheet.accepted(POISONINGS) else sheet.named(SYMPTOMS):
        is_open = not any(
            s.mentions[0].overlaps(symptom.mentions[0]) for s in sheet.accepted(_EFFECTS)
        )
        if symptom.score > _LEAST_SYMPTOM and is_open and _blamed_drugs(sheet, symptom):
            sheet.derive(symptom.code, [], symptom.mentions, "A reaction to a drug is coded.")


@rule(Step.LINK)
def doses_not_taken(sheet: Worksheet) -> None:
    for drug in sheet.matched(_ADVERSE_EFFECTS):
        if drug.score > _LEAST_SYMPTOM and (said := sheet.find(SKIPPED, *drug.current, reach=4)):
            sheet.derive("V15.81", [], [said], "Skipping doses is noncompliance, not poisoning.")


@rule(Step.ACCOMPANY)
def drug_without_reaction(sheet: Worksheet) -> None:
    for cause in sheet.accepted(_ADVERSE_EFFECTS):
        if why := why_no_reaction(sheet, cause):
            sheet.overrule(cause, why)


@rule(Step.ACCOMPANY)
def adverse_effect(sheet: Worksheet) -> None:
    if sheet.accepted(POISONINGS):
        return
    for effect in sheet.accepted(_EFFECTS):
        for row, name in _blamed_drugs(sheet, effect):
            if row.therapeutic != _UNNAMED_DRUG:
                why = "The effect of a drug rightly taken needs the drug's E code."
                sheet.derive(row.therapeutic, [effect], [name], why)
