"""Codes and their indicators, as a table's cells hold them."""

import re

from notecoder.claims.checks.checker import LONGEST_CODE, POA_INDICATORS
from notecoder.coding.claim import HOME, Poa
from notecoder.errors import UserError
from notecoder.tables.reading import Row
from notecoder.tables.rows import fold

_NO_VALUE = frozenset(["", "null", "none", "na", "n/a", "nan", "<na>", "\\n", "-", "#n/a"])
_MARKS = "[]{}\"'‘’“”= \t\u00a0"  # As Python, PostgreSQL and spreadsheets wrap a list or a text.
_TITLED = re.compile(r"([A-Za-z\d.]{3,8})(?:\s+[-–—]\s+|:\s+|\s+\()(?=[A-Za-z]{2}).*")
# After a space these go on with a code, where anything else begins the next.
_REST_OF_CODE = re.compile(r"\.\w*|\d[\dA-Za-z]?|[\dXx]{3}[A-Za-z]|[A-Za-z]")
_INDICATORS: dict[str, Poa] = {fold(name): value for name, value in POA_INDICATORS.items()}
_INDICATORS |= {"yes": "Y", "no": "N", "unknown": "U", "1": "exempt", "e": "exempt"}
_STATUS = re.compile(r"'?0*([1-9]\d?)(?:[.,]0+)?")
_WHOLE = re.compile(r"(\d{1,6})(?:[.,]0+)?")
_ROLES = {
    **dict.fromkeys(["principal", "primary", "pdx"], "principal"),
    **dict.fromkeys(["secondary", "diagnosis", "dx", "d", "diag", "icd10cm", "cm"], "diagnosis"),
    **dict.fromkeys(["procedure", "proc", "px", "pr", "icd10pcs", "pcs"], "procedure"),
}


def filled(row: Row, column: str) -> str:
    text = row.text(column).strip() if column in row.cells else ""
    return "" if text.casefold() in _NO_VALUE else text


def codes_in(row: Row, column: str) -> list[str]:
    if not isinstance(row.cells.get(column, ""), str | list):
        raise UserError(
            "A code is stored as a number or a date, which loses its zeros."
            " Format the column as text, and enter it again."
        )
    codes: list[str] = []
    for part in re.split(r"[;|\r\n]", filled(row, column)):
        titled = _TITLED.fullmatch(part.strip(_MARKS))
        for item in [titled[1]] if titled else part.split(","):
            codes += _spaced(item.strip(_MARKS))
    return [code[:LONGEST_CODE] for code in codes if code.casefold() not in _NO_VALUE]


def _spaced(item: str) -> list[str]:
    codes: list[str] = []
    for word in item.split():
        is_rest = _REST_OF_CODE.fullmatch(word) or (codes and codes[-1].endswith("."))
        if codes and is_rest:
            codes[-1] += word
        else:
            codes.append(word.strip(_MARKS))
    return codes


def indicator(written: str) -> Poa | None:
    if (text := written.strip(_MARKS).casefold().removesuffix(".0")) in _NO_VALUE:
        return None
    if text not in _INDICATORS:
        raise UserError("'poa' must be Y, N, U, W, exempt or empty.")
    return _INDICATORS[text]


def indicators(row: Row, codes: list[str]) -> dict[str, Poa]:
    """From `poa`: one for each of the codes, or an object that gives them by code."""
    if isinstance(cell := row.cells.get("poa"), dict):
        pairs = [(code, str(value)) for code, value in cell.items()]
    elif text := filled(row, "poa"):
        values = re.split(r"[;,|\n]", text) if re.search(r"[;,|\n]", text) else text.split()
        if len(values) != len(codes):
            raise UserError("'poa' must have one indicator for each diagnosis.")
        pairs = list(zip(codes, values, strict=True))
    else:
        return {}
    return {code: value for code, written in pairs if (value := indicator(written))}


def discharge_status_of(row: Row) -> int | None:
    if not (text := filled(row, "discharge_status")):
        return None
    if found := _STATUS.fullmatch(text):
        return int(found[1])
    raise UserError(f"'discharge_status' must be a UB-04 code, such as {HOME:02}, or empty.")


def position_of(row: Row) -> int | None:
    if not (text := filled(row, "position")):
        return None
    if found := _WHOLE.fullmatch(text):
        return int(found[1])
    raise UserError("'position' must be a whole number, or empty.")


def role_of(row: Row) -> str | None:
    if (text := fold(filled(row, "role"))) and text not in _ROLES:
        raise UserError("A code's role must be principal, secondary, diagnosis or procedure.")
    return _ROLES.get(text)
