"""The codes in a cell of a site's table."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import Any

from notecoder.code_systems.icd9cm.notation import Kind, dotted, kind_of, looks_like_icd10
from notecoder.coding.labels import LabelSpace

# Besides the separators, what databases and spreadsheets wrap codes in: {a,b}, ['a'] and ="a".
_BETWEEN_CODES = re.compile(r"""[\s,;|{}\[\]'"=]+""")
_NO_VALUE = frozenset({"", "-", "NULL", "\\N", "NA", "N/A", "NAN", "NONE"})
_CODE_SHAPE = re.compile(r"[VE]?\d{1,5}(?:\.\d{0,2})?")
# ICD-9 has no external causes from E031 to E799.
_UNDOTTED_ICD10_E = re.compile(r"E(?:03[1-9]|0[4-9]\d?|[1-7]\d\d?)\d*")


class Fault(StrEnum):
    RETIRED = "retired or incomplete (v32 needs more digits; a spreadsheet may have dropped zeros)"
    MISPLACED = "in the other kind's column, or short of a leading zero"
    UNKNOWN = "unknown to ICD-9-CM v32"
    ICD10 = "ICD-10"
    NOT_A_CODE = "not shaped like a code"


def holds_number(cell: Any) -> bool:
    parts = cell if isinstance(cell, list) else [cell]
    return not all(isinstance(part, str) for part in parts)


def read_codes(cell: str, kind: Kind, labels: LabelSpace) -> Iterator[tuple[str, Fault | None]]:
    """Each code, dotted. What is not a code could be patient text, and is given as ""."""
    for written in _BETWEEN_CODES.split(cell.upper()):
        if written in _NO_VALUE:
            continue
        if looks_like_icd10(written) or _UNDOTTED_ICD10_E.fullmatch(written):
            yield written, Fault.ICD10
        elif _CODE_SHAPE.fullmatch(written):
            code = written.rstrip(".") if "." in written else dotted(written, kind)
            yield code, _fault(code, kind, labels)
        else:
            yield "", Fault.NOT_A_CODE


def _fault(code: str, kind: Kind, labels: LabelSpace) -> Fault | None:
    if kind_of(code) != kind:
        return Fault.MISPLACED
    if code not in labels.index:
        return Fault.UNKNOWN
    return None if labels.is_billable(code) else Fault.RETIRED
