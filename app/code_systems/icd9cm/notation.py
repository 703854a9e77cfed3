"""How ICD-9-CM codes are written. They are strings: zeros lead and trail."""

import re
from collections.abc import Iterable

from notecoder.coding.labels.facts import Kind

_PROCEDURE = re.compile(r"\d\d(?:[.-]|$)")
_WRITTEN_CODE = re.compile(r"[VE]?\d{1,5}(?:\.\d{0,2})?")
_START_OF_CODE = re.compile(r"[VE]?\d[\d.]*")
_ICD10 = re.compile(
    r"""
      [A-DF-UW-Z] \d [\dA-Z] (?: \.? [\dA-Z]{1,4} )?
    | E \d\d (?: \. [\dA-Z]{1,4} )?                  # An ICD-9 E code has three digits first,
    | E (?: 03[1-9] | 0[4-9]\d? | [1-7]\d\d? ) \d*   # and is never from E031 to E799.
    | V \d\d \.? [\dX]{3} [ADS]                      # Only the length tells V codes apart.
    """,
    re.VERBOSE,
)


def dotted(undotted: str, kind: Kind) -> str:
    width = 2 if kind == "procedure" else 4 if undotted.startswith("E") else 3
    return f"{undotted[:width]}.{undotted[width:]}".rstrip(".")


def kind_of(code: str) -> Kind:
    return "procedure" if _PROCEDURE.match(code) else "diagnosis"


def category(code: str) -> str:
    return code.partition(".")[0]


def looks_like_icd10(code: str) -> bool:
    return _ICD10.fullmatch(code) is not None


def parse(written: str, kind: Kind) -> str | None:
    if not _WRITTEN_CODE.fullmatch(written):
        return None
    return written.rstrip(".") if "." in written else dotted(written, kind)


def starting_with(written: str, codes: Iterable[str]) -> list[str] | None:
    if not _START_OF_CODE.fullmatch(written):
        return None
    ignored = "" if "." in written else "."
    return [code for code in codes if code.replace(ignored, "").startswith(written)]
