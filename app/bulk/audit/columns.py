"""Which of a table's columns hold a claim's parts, under the names that exports give them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from notecoder.bulk.table_notes import opening_of
from notecoder.tables.rows import Table, fold

_ICD = r"(?:icd(?:9|10)?(?:cm|pcs)?)?"
_CODE = r"(?:code|cd)?"
_DX = rf"{_ICD}(?:dx|diag|diagnosis|dgns)"
_PR = rf"{_ICD}(?:pr|px|proc|procedure|prcdr)"
# Of two columns for one part, that with the earlier name counts.
_NAMES = {
    "id": ["claimid|clmid", "claim(?:no|number)?", "encounter(?:id)?|hadmid", "id"],
    "principal": [rf"(?:principal|primary|prncpal){_DX}{_CODE}|pdx"],
    "diagnoses": [rf"(?:secondary|other)?{_ICD}(?:diagnoses|(?:diagnosis|dx)codes)", "icdcodes"],
    "secondary": [rf"(?:secondary|other){_DX}{_CODE}"],
    "procedures": [rf"{_ICD}procedures|{_PR}codes", rf"{_PR}(?:code|cd)", "procedure"],
    "code": [rf"{_ICD}code", rf"{_DX}(?:code|cd)", rf"{_DX}|icd(?:9|10)?(?:cm)?"],
    "codes": ["codes"],
    "position": ["position", "seq(?:uence)?(?:num|no|number)?"],
    "role": ["role", "kind", "codetype", "type"],
    "poa": ["poa(?:indicator)?|presentonadmission"],
    "age": ["(?:patient)?age"],
    "sex": ["(?:patient)?sex", "(?:patient)?gender"],
    "date": ["date", "dischargedate|discharged", "servicedate|dateofservice|dos"],
    "setting": ["setting"],
    "code_system": ["codesystem", "icdversion"],
    "discharge_status": ["dischargestatus"],
    "text": ["text"],
    "patient": ["patient"],
    "error": ["error"],
    "frequent": ["frequent"],
    "few_zero_shot": ["fewzeroshot"],
}
_NUMBERED = {
    "dx": rf"(?:{_DX}{_CODE}|{_ICD}code)(\d+){_CODE}",
    "sdx": rf"(?:(?:secondary|other){_DX}|sdx){_CODE}(\d+)",
    "pr": rf"{_PR}{_CODE}(\d+){_CODE}",
    "poa": rf"(?:{_DX})?poa(\d+)|{_DX}(\d+)poa|clmpoaindsw(\d+)",
}
_OF_A_WHOLE_CLAIM = re.compile(r"principal|diagnoses|dx \d+")
_ANY_CODES = "diagnosis codes"
_ALWAYS_THERE = ("id", "age", "sex", "date", "setting", "code_system", "discharge_status", "text")


@dataclass(frozen=True)
class ClaimTable(Table):
    """Its rows have each column under the name of its part, such as `date` or `dx 3`."""

    named_id: str | None = None
    is_json: bool = False
    read: dict[str, None] = field(default_factory=dict)  # The names of the columns that count.

    @classmethod
    def at(cls, path: Path, id_column: str | None) -> "ClaimTable":
        is_json = opening_of(path).startswith(b"{")
        return cls(path, [_ANY_CODES], _ALWAYS_THERE, True, named_id=id_column, is_json=is_json)

    def missing(self, names: Iterable[Any], among: Sequence[str] | None = None) -> list[str]:
        found = self._parts(list(names))
        needed = among or [_ANY_CODES, *["id"] * bool(self.named_id)]
        return [column for column in needed if column not in found]

    def positions(self, names: Iterable[Any]) -> tuple[dict[str, int], str | None]:
        names = list(names)
        found, folded = self._parts(names), list(map(fold, names))
        self.read.update((str(names[at]).strip(), None) for at in sorted(found.values()))
        twice = [names[at] for at in found.values() if folded.count(folded[at]) > 1]
        return found, f"two columns are named '{twice[0]}'" if twice else None

    @property
    def no_header(self) -> str:
        return (
            "found no header row with "
            + (f"'{self.named_id}' and " if self.named_id else "")
            + "the codes. Name a column 'diagnoses', or columns 'dx1', 'dx2' and so on,"
            " or for one code a row, 'id' and 'code'"
        )

    def _parts(self, names: list[Any]) -> dict[str, int]:
        # A row of data may be taken for a header, and its cells may be whole notes.
        folded = [fold(str(name)[:64]) for name in names]
        ranked = [(part, at) for at, name in enumerate(folded) if (part := _part_named(name))]
        found = {part: at for (_, part), at in sorted(ranked, reverse=True)}
        if self.named_id:
            found.pop("id", None)
            if (name := fold(self.named_id)) in folded:
                found["id"] = folded.index(name)
        if not self.is_json:  # A spreadsheet's column of that name holds the patient's name.
            found.pop("patient", None)
        # Beside `code`, `codes` is their number, as in what `notecoder code` writes.
        if (at := found.pop("codes", None)) is not None and "code" not in found:
            found.setdefault("diagnoses", at)
        # A line of `notecoder code` is a reply, whose `sequence` is the claim.
        if self.is_json and {"frequent", "few_zero_shot", "position"} <= found.keys():
            found["sequence"] = found[_ANY_CODES] = found.pop("position")
            found.pop("text", None)  # Only some notes have it, and it is where the codes came from.
        elif self.is_json and found.keys() == {"id", "error"}:
            found[_ANY_CODES] = found["error"]
        elif whole := [at for part, at in found.items() if _OF_A_WHOLE_CLAIM.fullmatch(part)]:
            found.pop("code", None)
            found[_ANY_CODES] = min(whole)
        elif "code" in found:
            found[_ANY_CODES] = found["code"]
        return found


@lru_cache(maxsize=1024)
def _part_named(folded: str) -> tuple[int, str] | None:
    """With the name's rank among the part's."""
    for part, patterns in _NAMES.items():
        for rank, pattern in enumerate(patterns):
            if re.fullmatch(pattern, folded):
                return rank, part
    for part, pattern in _NUMBERED.items():
        if found := re.fullmatch(pattern, folded):
            return 0, f"{part} {int(found[found.lastindex or 1])}"
    return None
