"""A table's rows as claims: one row a claim, or one row a code."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from math import inf
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError
from typer import format_filename

from notecoder.bulk.audit.cells import (
    codes_in,
    discharge_status_of,
    filled,
    indicator,
    indicators,
    position_of,
    role_of,
)
from notecoder.bulk.audit.columns import ClaimTable
from notecoder.bulk.options import DateOrder
from notecoder.bulk.row_options import (
    age_of,
    code_system_of,
    date_of,
    setting_of,
    sex_of,
    with_patient_object,
)
from notecoder.coding.claim import Poa
from notecoder.coding.code_system import Sequence
from notecoder.errors import UserError
from notecoder.tables.reading import Row, TableError, rows_of

_EXACT_IN_A_WORKBOOK = 1e15


class Entry(NamedTuple):
    written: str
    role: str | None  # principal, diagnosis or procedure. With none, the code itself must tell.
    position: float = inf


class _Suggested(BaseModel):
    code: str
    poa: Poa | None = None


class _Reply(BaseModel):
    """What a claim needs of a line that `notecoder code` wrote, in this release or an earlier."""

    sequence: Sequence
    frequent: list[_Suggested]
    few_zero_shot: list[_Suggested]


@dataclass
class TableClaim:
    id: str
    place: str
    entries: list[Entry] = field(default_factory=list)
    poa: dict[str, Poa] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)  # By column: the age, the date and so on.
    error: str | None = None


@dataclass(frozen=True)
class ClaimReader:
    table: ClaimTable
    systems: Collection[str]
    date_order: DateOrder | None

    def claims(self) -> Iterator[TableClaim]:
        """With one code a row a claim's rows may lie anywhere, so those claims come last."""
        by_id: dict[str, TableClaim] = {}
        above: TableClaim | None = None
        for row in rows_of(self.table):
            name = format_filename(self.table.path) + (f":{row.sheet}" if row.sheet else "")
            id = filled(row, "id").removeprefix("'")
            claim = TableClaim(id or f"{name}:{row.number}", place := f"{name}, row {row.number}")
            is_part = "code" in row.cells or (row.fault is not None and above is not None)
            if is_part and id:
                claim = above = by_id.setdefault(id, claim)
            elif is_part and above:
                claim = above  # As under a merged cell.
            elif is_part and not row.fault:
                cause = "with one code a row, each claim needs an 'id'. For one claim a row,"
                raise TableError(
                    self.table.path, f"{cause} name the column 'diagnoses'", row.number
                )
            try:
                self._add(row, claim)
            except UserError as error:
                claim.error = claim.error or f"{place}: {error}"
            if claim is not above:
                yield claim
        yield from by_id.values()

    def _add(self, row: Row, claim: TableClaim) -> None:
        if row.fault:
            raise UserError(f"{row.fault}.")
        if isinstance(id := row.cells["id"], int | float) and abs(id) >= _EXACT_IN_A_WORKBOOK:
            raise UserError("The id is stored as a number, and has lost digits. Store it as text.")
        for column, value in self._facts(row).items():
            if value is not None and claim.facts.setdefault(column, value) != value:
                raise UserError(f"'{column}' differs from that in an earlier row of the claim.")
        if "sequence" in row.cells:
            _add_reply(row, claim)
        elif "code" in row.cells:
            codes, position = codes_in(row, "code"), position_of(row)
            place = inf if position is None else position
            claim.entries += [Entry(code, role_of(row), place) for code in codes]
            claim.poa |= indicators(row, codes) if codes else {}
        else:
            _add_diagnoses(row, claim)
        for column in ("procedures", *_numbered(row, "pr")):
            claim.entries += [Entry(code, "procedure") for code in codes_in(row, column)]
        if not claim.entries and filled(row, "error"):
            raise UserError("It has an 'error' and no code, as for a note that was not coded.")
        if not claim.entries and not filled(row, "id"):
            raise UserError("It has no id and no code. If it is a total or a remark, delete it.")

    def _facts(self, row: Row) -> dict[str, Any]:
        age, sex = with_patient_object(row, age_of(row), sex_of(row))
        return {
            "age": age,
            "sex": sex,
            "setting": setting_of(row),
            "date": date_of(row, self.date_order),
            "code_system": code_system_of(row, self.systems),
            "discharge_status": discharge_status_of(row),
            "text": filled(row, "text") or None,
        }


def _add_reply(row: Row, claim: TableClaim) -> None:
    try:
        reply = _Reply.model_validate(row.cells)
    except ValidationError:
        raise UserError("It is not a whole reply of `notecoder code`.") from None
    order = reply.sequence
    diagnoses = filter(None, [order.principal, *order.secondary])
    claim.entries += [Entry(code, "diagnosis") for code in diagnoses]
    claim.entries += [Entry(code, "procedure") for code in order.procedures]
    listed = [*reply.frequent, *reply.few_zero_shot]
    claim.poa |= {each.code: each.poa for each in listed if each.poa}


def _add_diagnoses(row: Row, claim: TableClaim) -> None:
    named = [column for column in ("principal", "diagnoses") if column in row.cells]
    columns = [*named, *_numbered(row, "dx"), "secondary", *_numbered(row, "sdx")]
    cells = {column: codes_in(row, column) for column in columns}
    codes = [code for found in cells.values() for code in found]
    if codes and not cells[columns[0]]:
        raise UserError("The principal diagnosis is empty, and a later one is not.")
    claim.entries += [Entry(code, "diagnosis") for code in codes]
    claim.poa |= indicators(row, codes)
    for column in _numbered(row, "poa"):
        if value := indicator(row.text(column)):
            place = column.split()[1]
            for code in cells.get(f"dx {place}") or cells.get(f"sdx {place}") or ():
                claim.poa[code] = value


def _numbered(row: Row, part: str) -> list[str]:
    columns = (column for column in row.cells if re.fullmatch(rf"{part} \d+", column))
    return sorted(columns, key=lambda column: int(column.split()[1]))
