"""The text files that list one year's codes: order files, and plain codes files."""

import re
from dataclasses import dataclass
from enum import IntEnum

from notecoder.code_systems.icd10cm.notation import parse, table_heading
from notecoder.coding.labels.facts import Kind
from notecoder.errors import UserError
from notecoder.training.code_systems.icd10cm.sources.order import Listed

_ORDER_LINE = re.compile(
    r"(?P<number>\d{5}) (?P<code>[\dA-Z ]{7}) (?P<billable>[01]) .{60} (?P<title>\S.*)"
)
_CODES_LINE = re.compile(r"(?P<code>[A-Z][\dA][\dA-Z][\dA-Z.]{0,5}|[\dA-Z]{7}) +(?P<title>\S.*)")
_STARTS_LIKE = {
    _ORDER_LINE: re.compile(r"\d{5} [\dA-Z ]{7} [01] "),
    _CODES_LINE: re.compile(r"(?=\S{0,6}\d)[\dA-Z.]{3,8} +\S"),
}
_HAS_CODE = re.compile(r"(?<![A-Z])[A-Z]\d\d\w{0,4}\s|\d[\dA-Z]{6}\s")
_BLANKS = str.maketrans("\xa0\0\x1a", "   ")


class Form(IntEnum):
    """The first says most."""

    ORDER = 0
    CODES = 1
    TABULAR = 2


@dataclass(frozen=True)
class Listing:
    name: str
    kind: Kind
    form: Form
    codes: dict[str, Listed]

    @property
    def billable(self) -> set[str]:
        return {code for code, listed in self.codes.items() if listed.billable}


def read_listing(name: str, text: str) -> Listing | None:
    """None if it is another kind of file. One line that can't be read would retire a code."""
    text = text.translate(_BLANKS)
    lines = {n: line.strip() for n, line in enumerate(text.splitlines(), 1) if line.strip()}
    for form, pattern in ((Form.ORDER, _ORDER_LINE), (Form.CODES, _CODES_LINE)):
        alike = [n for n, line in lines.items() if _STARTS_LIKE[pattern].match(line)]
        if 2 * len(alike) > len(lines):
            # What stands above the first code is a title.
            body = {n: line for n, line in lines.items() if n >= alike[0] or _HAS_CODE.search(line)}
            return _listing(name, form, {n: pattern.fullmatch(line) for n, line in body.items()})
    return None


def _listing(name: str, form: Form, lines: dict[int, re.Match[str] | None]) -> Listing:
    numeric = sum(bool(line and line["code"][0].isdecimal()) for line in lines.values())
    kind: Kind = "procedure" if 2 * numeric > len(lines) else "diagnosis"
    codes: dict[str, Listed] = {}
    for number, line in lines.items():
        billable = line is not None and line.groupdict().get("billable") != "0"
        if not line or not (code := _code(line["code"].strip(), kind, billable)):
            raise UserError(
                f"{name}, line {number}: this is not a {kind} code with its title, as the other"
                " lines are. The file is cut short or edited: download it again."
            )
        if code in codes:
            raise UserError(f"{name}, line {number}: {code} is listed twice.")
        codes[code] = Listed(billable, " ".join(line["title"].split()))
    if form is Form.ORDER:
        numbers = {int(line["number"]) for line in lines.values() if line}
        if missing := set(range(1, max(numbers))) - numbers:
            raise UserError(
                f"{name} is only part of an order file: it has no line numbered {min(missing):05}."
            )
    return Listing(name, kind, form, codes)


def _code(written: str, kind: Kind, billable: bool) -> str | None:
    is_table = kind == "procedure" and not billable and len(written) == 3
    return table_heading(written) if is_table else parse(written, kind)
