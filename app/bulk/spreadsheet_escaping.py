"""Keeps text as text when a spreadsheet opens a CSV file. Quotes alone do not."""

import re

# The apostrophe is here so that taking one off always gives the text back.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|['\t\r\n]")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t)?"
_NUMBER_OR_DATE = re.compile(
    rf"(?=\D*\d)(?:[\d\s.,:/%$€£()+\-]|(?<=\d)[et](?=[\d+\-])|[ap]m|{_MONTH}(?:e?mber|ober)?)+"
    r"|\s*(?:true|false|#\S+)\s*",
    re.IGNORECASE,
)
# From 12 digits a number is shown as 1.2E+11. Up to 31.12, it is a date in much of Europe.
_SHOWN_AS_WRITTEN = re.compile(
    r"0|[1-9][0-9]{0,10}|(?:3[2-9]|[4-9][0-9]|[1-9][0-9]{2})\.[0-9]?[1-9]"
)


def as_text(cell: str) -> str:
    """With an apostrophe in front, if a spreadsheet would run it or change it."""
    changed = _NUMBER_OR_DATE.fullmatch(cell) and not _SHOWN_AS_WRITTEN.fullmatch(cell)
    return f"'{cell}" if changed or _FORMULA.match(cell) else cell
