"""Fifth digits that all of a condition's mentions decide, not the words that name the condition."""

from notecoder.code_systems.icd9cm.code_sets import CodeSet
from notecoder.coding.labels.space import LabelSpace

DIABETES = CodeSet("249 250")
INFARCTIONS = CodeSet("410")
EPISODE_OF_PREGNANCY = CodeSet("640-649 651-676 678 679")


def with_fifth_digit(labels: LabelSpace, code: str, preferred: str) -> str:
    """`code` with the first of the `preferred` last digits that exists for it."""
    choices = (code[:-1] + digit for digit in preferred)
    return next(filter(labels.is_billable, choices), code)


def stem_of(labels: LabelSpace, code: str) -> str:
    """The sibling that is matched and ranked for all of them, until the digit is picked."""
    if code in DIABETES:
        return with_fifth_digit(labels, code, "0")
    if code in INFARCTIONS or code in EPISODE_OF_PREGNANCY:
        return with_fifth_digit(labels, code, "12")
    return code
