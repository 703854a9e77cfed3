"""How ICD-10 codes are written: a diagnosis has a dot after three characters, a procedure none."""

import re
from collections.abc import Iterable

from notecoder.coding.labels.facts import Kind

_DIAGNOSIS = re.compile(r"[A-Z][\dA][\dA-Z](?:\.?[\dA-Z]{1,4}|\.)?")
_PROCEDURE = re.compile(r"[\dBCDFGHX][\dA-HJ-NP-Z]{6}")
_START_OF_CODE = re.compile(r"(?:[A-Z]\d|QA\d|\d|X[A-Z][\dA-Z]\d)[\dA-Z.]*")
_ICD9 = re.compile(r"\d{2,5}|\d{2,3}\.\d{1,2}|V\d\d\.?\d{1,2}|E[089]\d\d\.\d|E[89][1-9]\d\d?")


def dotted(undotted: str) -> str:
    return f"{undotted[:3]}.{undotted[3:]}".rstrip(".")


def kind_of(code: str) -> Kind:
    is_procedure = _PROCEDURE.match(code) or code[:1].isdecimal() or code.endswith("-")
    return "procedure" if is_procedure else "diagnosis"


def table_heading(procedure: str) -> str:
    """Without its dash, a table such as B00 would be a category of diagnoses."""
    return f"{procedure[:3]}-"


def category(code: str) -> str:
    """A diagnosis's category, or a procedure's table."""
    return code[:3]


def looks_like_icd9(code: str) -> bool:
    return _ICD9.fullmatch(code) is not None


def parse(written: str, kind: Kind) -> str | None:
    if kind == "procedure":
        return written if _PROCEDURE.fullmatch(written) else None
    return dotted(written.replace(".", "")) if _DIAGNOSIS.fullmatch(written) else None


def starting_with(written: str, codes: Iterable[str]) -> list[str] | None:
    if not _START_OF_CODE.fullmatch(written):
        return None
    start = (written, dotted(written)) if "." not in written else written
    return [code for code in codes if code.startswith(start)]
