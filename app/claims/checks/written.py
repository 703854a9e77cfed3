"""Codes as people type them, and whether each is a code on the claim's date."""

import datetime
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from notecoder.claims.checks.reply import Finding, error, warning
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.facts import Kind
from notecoder.coding.labels.space import LabelSpace

_UNSEEN = re.compile(r"[\s\u00ad\u200b-\u200f\u2060\ufeff]")
_MOST_NAMED, _MOST_SUGGESTED = 8, 100
_LONGEST = 8  # A code, in characters.
_LISTS = {"diagnosis": "diagnoses", "procedure": "procedures"}


class ReadCodes(NamedTuple):
    valid: list[str]  # As the bundle writes them, and each once.
    known: list[str]  # With those that are incomplete, or are codes on other days.
    findings: list[Finding]


def tidied(written: str) -> str:
    return _UNSEEN.sub("", unicodedata.normalize("NFKC", written)).upper()


def code_named(knowledge: Knowledge, written: str, kind: Kind) -> str | None:
    """A code or a heading of that kind."""
    text = tidied(written)
    bare = text.rstrip(".-")  # The books write a heading so.
    for code in (text, knowledge.system.notation.parse(bare, kind), f"{bare}-"):
        if code and code in knowledge.labels.index and knowledge.kind_of(code) == kind:
            return code
    return None


def read_codes(
    knowledge: Knowledge, written: Sequence[str], kind: Kind, date: datetime.date
) -> ReadCodes:
    labels = knowledge.labels
    named = {text: code_named(knowledge, text, kind) for text in written}
    findings = [_unknown(knowledge, text, kind, date) for text, code in named.items() if not code]
    codes = [code for text in written if (code := named[text])]
    known = list(dict.fromkeys(codes))
    for code in known:
        if not labels.is_billable(code):
            findings.append(_incomplete(labels, code, date))
        elif not labels.is_valid(code, date):
            findings.append(_out_of_date(labels, code, date))
        if codes.count(code) > 1:
            findings.append(_repeated(code, kind))
    return ReadCodes([code for code in known if labels.is_valid(code, date)], known, findings)


def _unknown(knowledge: Knowledge, written: str, kind: Kind, date: datetime.date) -> Finding:
    system, labels, text = knowledge.system, knowledge.labels, tidied(written)
    other: Kind = "procedure" if kind == "diagnosis" else "diagnosis"
    codes, cause = [written.strip()], f"It is not an {system.title} {kind} code."
    if not text:
        return error("invalid_code", codes, f"One of the {_LISTS[kind]} is blank.")
    if (code := code_named(knowledge, text, other)) and labels.is_billable(code):
        return error("invalid_code", codes, f"{code} is a {other}. List it under {_LISTS[other]}.")
    if system.notation.is_foreign(text):
        cause += f" It looks like {system.notation.foreign_title}: check the code system."
        return error("invalid_code", codes, cause)
    # Its longest start that is a code or a heading shows what was meant.
    starts = (text[:end] for end in range(min(len(text), _LONGEST) - 1, 2, -1))
    if start := next(filter(None, (code_named(knowledge, s, kind) for s in starts)), None):
        under = _completions(labels, start, date)
        ending = text.replace(".", "").replace("X", "")
        if padded := [c for c in under if c.replace(".", "").replace("X", "") == ending]:
            return error(
                "invalid_code", codes, f"{cause} Its placeholder is amiss: {padded[0]}.", padded
            )
        if begun := system.notation.starting_with(text, under):
            message = f"It is incomplete. Its completions are {_some(begun)}."
            return error("invalid_code", codes, message, begun[:_MOST_SUGGESTED])
        if under := _nearest(text, under):
            message = f"{cause} The nearest: {_some(under)}."
            return error("invalid_code", codes, message, under[:_MOST_SUGGESTED])
    return error("invalid_code", codes, cause)


def _nearest(text: str, codes: list[str]) -> list[str]:
    """Those that share its longest start."""
    bare = text.replace(".", "")
    for end in range(min(len(bare), _LONGEST), 0, -1):
        if near := [code for code in codes if code.replace(".", "").startswith(bare[:end])]:
            return near
    return codes


def _incomplete(labels: LabelSpace, code: str, date: datetime.date) -> Finding:
    under = _completions(labels, code, date)
    message = f"{code} ({labels.title(code)}) is a heading, and not a whole code."
    if under:
        message += f" Its completions are {_some(under)}."
    return error("invalid_code", [code.rstrip("-")], message, under[:_MOST_SUGGESTED])


def _completions(labels: LabelSpace, heading: str, date: datetime.date) -> list[str]:
    under = (labels.codes[label] for label in labels.billable_under(labels.index[heading]))
    return [code for code in dict.fromkeys(under) if labels.is_valid(code, date)]


def _out_of_date(labels: LabelSpace, code: str, date: datetime.date) -> Finding:
    first, last = labels.lifetimes[code]
    span = f"is valid only from {first}" if date.isoformat() < first else f"was valid until {last}"
    forms = labels.valid_forms(code, date) or _completions(labels, code, date)
    instead = f" On the claim's date, see {_some(forms)}." if forms else ""
    return error("not_valid_on_date", [code], f"{code} {span}.{instead}", forms[:_MOST_SUGGESTED])


def _repeated(code: str, kind: Kind) -> Finding:
    if kind == "procedure":
        message = f"{code} is listed more than once, which is right only if it was done again."
        return warning("duplicate", [code], message)
    return error("duplicate", [code], f"{code} is listed more than once. Report it once.")


def _some(codes: list[str]) -> str:
    more = f" and {len(codes) - _MOST_NAMED:,} more" if len(codes) > _MOST_NAMED else ""
    return ", ".join(codes[:_MOST_NAMED]) + more
