"""Codes that call for another, which the claim lacks."""

import datetime
from collections.abc import Iterator

from notecoder.claims.checks.reply import Finding, error, warning
from notecoder.claims.checks.tabular_notes import Citation, category_label, citations
from notecoder.coding.knowledge import Knowledge

_MOST_NAMED = 8


def missing_companions(
    knowledge: Knowledge, codes: list[str], known: list[str], date: datetime.date
) -> Iterator[Finding]:
    """`known` has the incomplete and outdated diagnoses too, which are faults of another kind."""
    said: set[str] = set()
    for code in codes:
        others = [other for other in known if other != code]
        rows = [row for row in knowledge.system.billing.tables.companions if code in row.codes]
        for row in rows:
            applies = row.beside is None or any(other in row.beside for other in others)
            if not applies or any(other in row.needs for other in others):
                continue
            if row.is_required:
                yield error("missing_code", [code], f"{code} needs a code for {row.what}.")
            elif row.what not in said:
                yield warning("missing_code", [code], f"{code} usually takes {row.what}.")
            said.add(row.what)
        if not rows and knowledge.kind_of(code) == "diagnosis":
            yield from _by_its_notes(knowledge, code, others, date)


def _by_its_notes(
    knowledge: Knowledge, code: str, others: list[str], date: datetime.date
) -> Iterator[Finding]:
    labels, tables = knowledge.labels, knowledge.system.billing.tables
    first = list(citations(knowledge, knowledge.tables.code_first, code))
    if knowledge.edits.listed("principal_manifestation")[labels.index[code]]:
        if not _is_met(first, others):
            message = f"{code} is a manifestation, and needs its underlying disease coded first"
            named = _named(knowledge, first, date)
            message += f", such as {named}." if named else "."
            # The notes give only examples, so any other disease may be the one.
            if not any(other in tables.diseases for other in others):
                yield error("missing_code", [code], message)
            elif first:
                yield warning("missing_code", [code], message)
        return
    additional = list(citations(knowledge, knowledge.tables.use_additional, code))
    broad = {labels.codes[h] for h in labels.with_headings([category_label(knowledge, code)])}
    for name, notes in (("code first", first), ("use additional code", additional)):
        # A note for a whole category or chapter applies to few of its patients.
        own = [note for note in notes if note.heading == code or note.heading not in broad]
        wanted = [n for n in own if n.written.partition("-")[0] not in tables.incidental]
        if not _is_met(own, others) and (named := _named(knowledge, wanted, date)):
            message = f'{code} has a "{name}" note. If one applies, add {named}.'
            yield warning("missing_code", [code], message)


def _is_met(notes: list[Citation], others: list[str]) -> bool:
    return any(other in note.codes for note in notes for other in others)


def _named(knowledge: Knowledge, notes: list[Citation], date: datetime.date) -> str:
    """The notes are the newest year's, and may cite a code that did not exist yet."""
    lifetimes, day = knowledge.labels.lifetimes, date.isoformat()
    cited = dict.fromkeys(note.written for note in notes)
    written = [each for each in cited if lifetimes.get(each, [""])[0] <= day]
    return ", ".join(written[:_MOST_NAMED]) + " or another" * (len(written) > _MOST_NAMED)
