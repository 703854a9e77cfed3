"""One condition takes one code, and the most exact."""

import re

from notecoder.code_systems.icd10cm.code_sets import CodeSet, code_set
from notecoder.code_systems.icd10cm.completion import choices
from notecoder.code_systems.icd10cm.notation import category
from notecoder.code_systems.icd10cm.qualifiers import variant
from notecoder.code_systems.icd10cm.rules.tables import by_codes, read_table
from notecoder.coding.conventions.redundancy import keep_one_for_a_mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.sides import sides_stated
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_DIAGNOSES = CodeSet("A00-Z99")
_SUPERSEDED = by_codes(read_table("superseded"))
_SURE = 0.6
# One phrase can rightly call for two of a category, such as two gases or two complications.
_TAKE_SEVERAL = CodeSet("E08-E13 F10-F19 I69 J96 O00-P96 R40.2 Z3A")
# A category's default code is for the same condition as its others, except in these.
_ONE_CONDITION = CodeSet(
    "A00-E07 E15-E72 E84 E85 F01-F09 F20-N99 S02 S12 S22 S32 S42 S52 S62 S72 S82 S83 S92 S93"
)
_MIXED = CodeSet(
    """B37 C44 C77-C79 D17-D36 E27 E34 F41 F45 F80 G25 G31 G47 G93 G95 H02 H04 H35 H53 H57 H61 H93
    I31 I49 I51 I67 I73 I77 I87 J34 J35 J38 J39 J98 K08 K13 K22 K31 K59 K62 K63 K64 K66 K76 K82 K83
    K86 K92 L02 L03 L30 L98 M20 M21 M24 M25 M43 M48 M53 M54 M62 M67 M75-M79 M85 M89 N28 N32 N36 N39
    N42 N48 N50 N64 N83 N85 N89 N90 N94 N95 S02 S32 S62 S82 S83 S92 S93"""
)
_IS_DEFAULT = re.compile("^unspecified|, unspecified$")


@rule(Step.SINGLE_OUT)
def one_code_for_one_mention(sheet: Worksheet) -> None:
    keep_one_for_a_mention(sheet, _compete)


def _compete(one: str, other: str) -> bool:
    are_diagnoses = one in _DIAGNOSES and other in _DIAGNOSES
    return are_diagnoses and category(one) == category(other) and one not in _TAKE_SEVERAL


@rule(Step.PRUNE)
def most_specific(sheet: Worksheet) -> None:
    """A vague code gives way to an exact one for the same condition, unless that is in doubt."""
    accepted = sheet.accepted(_DIAGNOSES)
    for vague in accepted:
        for exact in _finer(sheet, vague, accepted) if sheet.recommends(vague) else []:
            is_kin = category(exact.code) == category(vague.code)
            if exact.score > min(vague.score, _SURE) or not is_kin or exact.rule or exact.is_named:
                sheet.overrule(vague, f"{exact.code} says the same more exactly.")
                break
            sheet.overrule(exact, f"The note bears out no more than {vague.code}.")


def _finer(sheet: Worksheet, vague: Suggestion, accepted: list[Suggestion]) -> list[Suggestion]:
    listed = code_set(" ".join(codes for coarse, codes in _SUPERSEDED if vague.code in coarse))
    return [
        other
        for other in accepted
        if other is not vague and sheet.recommends(other)
        if other.code in listed or _refines(sheet, other.code, vague.code)
        if is_on_its_side(sheet, vague, other)
    ]


def is_on_its_side(sheet: Worksheet, one: Suggestion, other: Suggestion) -> bool:
    """Pain in the left knee is not accounted for by anything in the right."""
    if not all(choices(sheet, s.code, "side") - {""} for s in (one, other)):
        return True
    own, others = sides_stated(sheet, one.mentions), sides_stated(sheet, other.mentions)
    return not others or own <= others


def _refines(sheet: Worksheet, code: str, vague: str) -> bool:
    if category(code) != category(vague) or vague not in _ONE_CONDITION:
        return False
    exact, plain = variant(sheet.labels, code), variant(sheet.labels, vague)
    if exact.name == plain.name and exact.qualifiers > plain.qualifiers:
        return True
    # A stem's own title says "unspecified" of its side, so the heading over its twins is read.
    is_sided = len(vague) > len("S52.50") and vague[:6] in sheet.labels.index
    title = sheet.labels.title(vague[:6] if is_sided else vague).lower()
    if "unspecified" not in title or not exact.qualifiers >= plain.qualifiers:
        return False
    if vague[4:5] == "9":
        return code[4:5] != "9" and (vague not in _MIXED or exact.name > plain.name)
    if is_sided:
        return vague[5] == "0" != code[5:6] and code.startswith(vague[:5])
    return vague[5:] in ("0", "9") and bool(_IS_DEFAULT.search(title)) and code[:5] == vague[:5]
