"""A drug rightly taken: the reaction, then the drug's own T code."""

from notecoder.code_systems.icd10cm.code_sets import SYMPTOMS, CodeSet
from notecoder.code_systems.icd10cm.rules.drug_names import DRUGS, DrugRow, Use, by_use
from notecoder.code_systems.icd10cm.rules.tables import by_codes
from notecoder.coding.conventions.drug_names import named_drugs
from notecoder.coding.conventions.drug_use import blamed_drugs, toxicities, why_no_reaction
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_EFFECTS = CodeSet("A00-F09 F20-N99 R00-R99 T78 T88.6 T88.7")
_SUBSTANCES = CodeSet("T36-T65")
_UNNAMED_DRUG, _CHEMOTHERAPY = "T50.905A", "T45.1X5A"
_LEAST_CHANCE, _LEAST_SYMPTOM = 0.01, 0.1
# A condition, and its own code when any drug causes it, or when chemotherapy does.
_INDUCED = {
    "R21 L30.9": ("L27.0", "L27.0"),
    "L50.9": ("L50.0", "L50.0"),
    "G62.9": ("G62.0", "G62.0"),
    "G72.9": ("G72.0", "G72.0"),
    "R25.1": ("G25.1", "G25.1"),
    "G93.40": ("G92.8", "G92.8"),
    "D70.9": ("D70.2", "D70.1"),
    "D61.818": ("D61.811", "D61.810"),
    "D64.9": ("", "D64.81"),
    "D69.6": ("D69.59", "D69.59"),
    "E03.9": ("E03.2", "E03.2"),
    "I95.9": ("I95.2", "I95.2"),
    "I95.1": ("I95.2", "I95.2"),
    "K12.30": ("K12.32", "K12.31"),
    "K59.00": ("K59.03", "K59.03"),
    "K85.90": ("K85.30", "K85.30"),
    "R19.7 K52.9": ("K52.1", "K52.1"),
    "R50.9": ("R50.2", "R50.2"),
    "T78.2": ("T88.6XXA", "T88.6XXA"),
}
_DRUG_INDUCED = by_codes(_INDUCED)
# Their titles blame a drug, so one that is named beside them needs no "due to".
_BLAMING = CodeSet(
    """D59.0 D61.1 D61.811 D68.32 D70.2 D75.82 E03.2 E09 E16.0 E24.2 G21.0 G21.1 G24.0 G25.1 G25.71
    G62.0 G72.0 I95.2 K59.03 K71 K85.3 L27.0 L27.1 N14 R50.2 T88.6"""
)
_OF_CHEMOTHERAPY = CodeSet("D61.810 D64.81 D70.1 K12.31")
_OFTEN_OF_CHEMOTHERAPY = CodeSet("D61.81 D69.5 D70 E88.3 K12.3")
_AFTER_CYCLE = r"(?:after|following) (?:\w+ )?chemo\w*"
_REACH = 4  # In words.


def _blamed(sheet: Worksheet, effect: Suggestion) -> list[tuple[str, Mention]]:
    drugs = blamed_drugs(sheet, effect)
    if not drugs and effect.code in _BLAMING and effect.current:
        near = sheet.sentences.around(effect.current[0], _REACH)
        drugs = list(named_drugs(sheet, near))[:1]
    codes = ((DrugRow(*row).adverse_effect, name) for row, name in drugs)
    return [(code, name) for code, name in codes if code]


def _poisonings(sheet: Worksheet) -> list[Suggestion]:
    return by_use(sheet.accepted(_SUBSTANCES), Use.POISONING)


@rule(Step.SHARPEN)
def drug_induced_form(sheet: Worksheet) -> None:
    for conditions, codes in _DRUG_INDUCED:
        for effect in [s for s in sheet.named(conditions) if s.score > _LEAST_CHANCE][:1]:
            for drug, name in _blamed(sheet, effect)[:1]:
                if code := codes[drug == _CHEMOTHERAPY]:
                    why = "This condition has its own code when a drug causes it."
                    sheet.derive(code, [], [effect.mentions[0], name], why)
                    sheet.put_aside(effect, "combined")


@rule(Step.LINK)
def reaction_to_drug(sheet: Worksheet) -> None:
    """The ranker marks a symptom down when anything is blamed for it."""
    for symptom in sheet.named(SYMPTOMS):
        if symptom.score <= _LEAST_SYMPTOM or not _blamed(sheet, symptom):
            continue
        if not any(s.mentions[0].overlaps(symptom.mentions[0]) for s in sheet.accepted(_EFFECTS)):
            sheet.derive(symptom.code, [], symptom.mentions, "A reaction to a drug is coded.")


@rule(Step.LINK)
def toxicity_is_adverse_effect(sheet: Worksheet) -> None:
    for (row, name), said in toxicities(sheet, _SUBSTANCES):
        why = "Toxicity with no dose wrongly taken is an adverse effect."
        sheet.derive(DrugRow(*row).adverse_effect, [], [name, said], why)


@rule(Step.ACCOMPANY)
def drug_without_reaction(sheet: Worksheet) -> None:
    for drug in by_use(sheet.accepted(DRUGS), Use.ADVERSE_EFFECT):
        if why := why_no_reaction(sheet, drug):
            sheet.overrule(drug, why)


@rule(Step.ACCOMPANY)
def adverse_effect(sheet: Worksheet) -> None:
    if _poisonings(sheet):
        return
    why = "The effect of a drug rightly taken needs the drug's own code."
    for effect in sheet.accepted(_EFFECTS):
        follows = effect.code in _OFTEN_OF_CHEMOTHERAPY and sheet.find(
            _AFTER_CYCLE, effect, reach=4
        )
        if follows or effect.code in _OF_CHEMOTHERAPY:
            sheet.derive(_CHEMOTHERAPY, [effect], effect.mentions, why)
        for code, name in _blamed(sheet, effect):
            if code != _UNNAMED_DRUG:
                sheet.derive(code, [effect], [name], why)
    drugs = by_use(sheet.accepted(DRUGS), Use.ADVERSE_EFFECT)
    for unnamed in sheet.accepted({_UNNAMED_DRUG, "T88.7XXA"}):
        if any(drug.code != _UNNAMED_DRUG for drug in drugs):
            sheet.overrule(unnamed, "The note names the drug.")
