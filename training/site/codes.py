"""The codes in a cell of a site's table."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import Any

from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.facts import Kind

# Besides the separators, what databases and spreadsheets wrap codes in: {a,b}, ['a'] and ="a".
_BETWEEN_CODES = re.compile(r"""[\s,;|{}\[\]'"=]+""")
_NO_VALUE = frozenset({"", "-", "NULL", "\\N", "NA", "N/A", "NAN", "NONE"})


class Fault(StrEnum):
    RETIRED = (
        "retired or incomplete ({edition} needs more digits; a spreadsheet may have dropped zeros)"
    )
    MISPLACED = "in the other kind's column, or short of a leading zero"
    UNKNOWN = "unknown to {title} {edition}"
    FOREIGN = "{foreign_title}"
    NOT_A_CODE = "not shaped like a code"

    def worded_for(self, knowledge: Knowledge) -> str:
        system = knowledge.system
        return self.format(
            title=system.title,
            edition=knowledge.edition,
            foreign_title=system.notation.foreign_title,
        )


def holds_number(cell: Any) -> bool:
    parts = cell if isinstance(cell, list) else [cell]
    return not all(isinstance(part, str) for part in parts)


def read_codes(cell: str, kind: Kind, knowledge: Knowledge) -> Iterator[tuple[str, Fault | None]]:
    """Each code, as the bundle writes it. Anything else may be patient text, and is ""."""
    notation, labels = knowledge.system.notation, knowledge.labels
    for written in _BETWEEN_CODES.split(cell.upper()):
        if written in _NO_VALUE:
            continue
        code = notation.parse(written, kind)
        # Undotted, a code can be shaped like the other system's or the other kind's.
        misplaced = notation.parse(written, "procedure" if kind == "diagnosis" else "diagnosis")
        if notation.is_foreign(written) and not labels.is_billable(code or ""):
            yield written, Fault.FOREIGN
        elif misplaced and code not in labels.index and labels.is_billable(misplaced):
            yield misplaced, Fault.MISPLACED
        elif code:
            yield code, _fault(code, kind, knowledge)
        else:
            yield "", Fault.NOT_A_CODE


def _fault(code: str, kind: Kind, knowledge: Knowledge) -> Fault | None:
    is_known = code in knowledge.labels.index
    if (knowledge if is_known else knowledge.system.notation).kind_of(code) != kind:
        return Fault.MISPLACED
    if not is_known:
        return Fault.UNKNOWN
    return None if knowledge.labels.is_billable(code) else Fault.RETIRED
