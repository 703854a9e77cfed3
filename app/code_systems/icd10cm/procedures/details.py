"""Chooses the device and the qualifier, and an approach that goes with them."""

from collections.abc import Sequence

from notecoder.code_systems.icd10cm.procedures.codes import Axis, Procedures, twin_with
from notecoder.code_systems.icd10cm.procedures.tables import read_table
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.worksheet import Worksheet

_ROWS = [(Procedures(row[0]), str(row[1]), str(row[2])) for row in read_table("details")["rows"]]
_REACH = 14  # In words.


def with_details(sheet: Worksheet, code: str, mentions: Sequence[Mention]) -> str:
    for codes, words, values in _ROWS:
        if code in codes and sheet.find(words, *mentions, reach=_REACH):
            for axis, value in zip(list(Axis)[1:], values, strict=True):
                code = twin_with(sheet.labels, code, axis, value.strip("."))
    return code
