"""Less of a drug than was prescribed: the drug's code, and one for the reason."""

from collections.abc import Iterator

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.code_systems.icd10cm.rules.drug_names import DRUGS, DrugRow, Use, by_use
from notecoder.code_systems.icd10cm.rules.siblings import only
from notecoder.coding.conventions.drug_names import named_drugs
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.assertion import FAMILY, HYPOTHETICAL, PLANNED, SOMEONE_ELSE

_ABOUT_DOSES = CodeSet("T36-T50 Z79 Z91.1")
_REASONS = CodeSet("Z91.12-Z91.14 Z91.19")
_OF_MEDICINES = CodeSet("Z91.12-Z91.14")
# Unnamed drugs, and painkillers, which are mostly taken as needed.
_NO_SET_DOSE = CodeSet("T39.1-T39.9 T50.90")
_SKIPPED = (
    r"(?:stopped|quit) taking|(?:ran|run|running) out of|miss(?:ed|ing)|skipp(?:ed|ing)|skips"
    r"|non ?(?:complian|adheren)\w+|ration(?:ed|ing)|underdos\w+|forg[eo]t\w*|self discontinued"
    r"|(?:not|hasnt|isnt|wasnt) (?:been )?tak(?:ing|en) (?:his|her|their)"
    r"|(?:not|cannot|cant|couldnt|unable to) afford"
    r"|(?:stopped|quit|discontinued)(?=(?: \w+){1,3} (?:on (?:his|her) own|(?:him|her)self))"
)
_UNNAMED_LAPSE = (
    r"(?:medication|med) non ?(?:complian|adheren)ce"
    r"|(?:non ?(?:complian|adheren)\w+ (?:with|to)|ran out of|(?:stopped|quit) taking)"
    r" (?:\w+ ){0,2}(?:medications?|meds|medicines?|pills)"
)
_NOT_SO = r"no|never|denie[sd]|without|not|hasnt|avoid|dont|if"
_NOT_A_LAPSE = HYPOTHETICAL | PLANNED | FAMILY | SOMEONE_ELSE
# The first that fits is the reason.
_WHY_SKIPPED = {
    r"afford|costs?|expensive|financial|insurance|copays?|money": "Z91.120",
    r"forg[eo]t\w*|unintentional\w*|misunderst\w+": "Z91.138",
    r"(?:stopped|quit|discontinued)|on (?:his|her) own|intentional\w*|side effects?": "Z91.128",
}
_UNEXPLAINED = "Z91.148"
_BEFORE, _AFTER = 2, 5  # In words.


@rule(Step.LINK)
def medicines_not_taken(sheet: Worksheet) -> None:
    """With no drug named, only the reason can be coded."""
    said = sheet.find(_UNNAMED_LAPSE, *sheet.mentions_of(_ABOUT_DOSES))
    if said and not sheet.accepted(_OF_MEDICINES):
        sheet.derive(
            _reason(sheet, [said]), [], [said], "The medicines were not taken as prescribed."
        )


@rule(Step.LINK)
def underdosing(sheet: Worksheet) -> None:
    why = "Taking less than was prescribed is underdosing."
    lapses = list(_lapses(sheet))
    for row, name, said in lapses:
        sheet.derive(row.underdosing, [], [name, said], why)
        for other in sheet.accepted({row.poisoning, row.adverse_effect}):
            if other.mentions[0].overlaps(name):
                sheet.overrule(other, why)
    for drug in by_use(sheet.accepted(DRUGS), Use.UNDERDOSING)[:1]:
        about = [said for *_, said in lapses] or drug.mentions
        code, why = _reason(sheet, about), "Underdosing takes a code for its reason."
        # A reason that the note gives is as sure as the lapse itself.
        sheet.derive(code, [] if lapses and code != _UNEXPLAINED else [drug], about, why)
        only(sheet, code, sheet.accepted(_REASONS), why)


def _reason(sheet: Worksheet, about: list[Mention]) -> str:
    stated = (c for words, c in _WHY_SKIPPED.items() if sheet.find(words, *about, any_status=True))
    return next(stated, _UNEXPLAINED)


def _lapses(sheet: Worksheet) -> Iterator[tuple[DrugRow, Mention, Mention]]:
    """The reader takes "not taking her insulin" for a denial, so denials are judged here."""
    for found, said in sheet.search(_SKIPPED, *sheet.mentions_of(_ABOUT_DOSES), any_status=True):
        first = said.words[0]
        denials = sheet.search(_NOT_SO, said, reach=3, any_status=True)
        if said.flags & _NOT_A_LAPSE or any(m.words[0] < first for _, m in denials):
            continue
        near = sheet.sentences.around(said, _AFTER)
        # Only a noun follows its drug, as in "insulin noncompliance".
        start = max(first - _BEFORE, near.start) if found[0].endswith(("ce", "sing")) else first
        for row, name in named_drugs(sheet, range(start, near.stop), _NOT_A_LAPSE):
            between = range(min(first, name.words[0]), max(first, name.words[-1]) + 1)
            drug = DrugRow(*row)
            is_prescribed = drug.underdosing and drug.underdosing not in _NO_SET_DOSE
            if is_prescribed and sheet.sentences.in_one_clause(between[0], between[-1]):
                yield drug, name, said
