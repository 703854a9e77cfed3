"""Codes that a stated detail tells apart, though each is ranked in its own right."""

from collections.abc import Iterable

from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet


def sibling_titled(sheet: Worksheet, code: str, title: str) -> str | None:
    """The code with this title, in lower case, that is one character off."""
    labels = sheet.labels
    near = (code[:at] + digit + code[at + 1 :] for at in (4, 5, 6) for digit in "0123456789")
    return next(
        (c for c in near if labels.is_billable(c) and labels.title(c).lower() == title), None
    )


def merge(sheet: Worksheet, forms: Iterable[Suggestion], code: str, why: str) -> None:
    """The forms' chances add up, so the note may call for `code` though it calls for no form."""
    forms = [f for f in forms if sheet.suggestions.get(f.code) is f and not f.overruled]
    sheet.replace(forms, code, why)


def only(sheet: Worksheet, code: str, rivals: Iterable[Suggestion], why: str) -> None:
    for rival in rivals:
        if rival.code != code:
            sheet.overrule(rival, why)
