"""One condition takes one code, and the most exact."""

from notecoder.code_systems.icd9cm.code_sets import CodeSet, code_set, is_prefix
from notecoder.code_systems.icd9cm.notation import category
from notecoder.code_systems.icd9cm.rules.tables import by_codes, read_table
from notecoder.coding.conventions.redundancy import keep_one_for_a_mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_SUPERSEDED = by_codes(read_table("superseded"))
_SURE = 0.6
# One phrase can rightly call for two of a category: a site and a stage, or a type and "congestive".
_TAKE_SEVERAL = CodeSet("038 365 428 707 765 995 00 37 81")
# Siblings here name different things, not one thing more or less exactly.
_UNRELATED_SIBLINGS = CodeSet("V01-V91 E000-E999 00-99 041 272 305 355 423 455 593 625 780-799 959")


@rule(Step.SINGLE_OUT)
def one_code_for_one_mention(sheet: Worksheet) -> None:
    keep_one_for_a_mention(sheet, _compete)


def _compete(one: str, other: str) -> bool:
    return category(one) == category(other) and one not in _TAKE_SEVERAL


@rule(Step.PRUNE)
def most_specific(sheet: Worksheet) -> None:
    """A vague code gives way to an exact one for the same condition, unless that is in doubt."""
    for vague in sheet.accepted():
        finer = [s for s in sheet.accepted(_finer_codes(sheet, vague.code)) if s is not vague]
        for exact in finer:
            if exact.score > min(vague.score, _SURE) or category(exact.code) != category(
                vague.code
            ):
                sheet.overrule(vague, f"{exact.code} says the same more exactly.")
                break
            sheet.overrule(exact, f"The note bears out no more than {vague.code}.")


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
