"""For what a note says of the visit as a whole, which may stand beside any of its mentions."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.worksheet import Worksheet

_DIAGNOSES = CodeSet("A00-Z99")


def every_sentence(sheet: Worksheet) -> list[Mention]:
    """One mention from each sentence that has any, in the note's order."""
    return sorted(sheet.mentions_of(_DIAGNOSES), key=lambda mention: mention.sentence)
