"""Checks each claim of some tables, writes the findings, and sums them up."""

import datetime
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import BinaryIO

from notecoder.bulk.audit.columns import ClaimTable
from notecoder.bulk.audit.output import CSV_HEADER, checked_rows, error_row
from notecoder.bulk.audit.summary import Summary
from notecoder.bulk.audit.table_claims import ClaimReader, Entry, TableClaim
from notecoder.bulk.options import DateOrder, Models
from notecoder.bulk.output_rows import is_csv
from notecoder.bulk.workers.coding import load_until_exit
from notecoder.claims.checks.checker import MOST_CODES, WrittenClaim, check_claim
from notecoder.claims.checks.reply import CheckedClaim
from notecoder.claims.checks.written import code_named
from notecoder.coding.claim import HOME
from notecoder.coding.coder import Coder
from notecoder.coding.encounter import Encounter, Setting
from notecoder.coding.knowledge import Knowledge
from notecoder.documents.document import check_length
from notecoder.errors import UserError

_OWNER_ONLY = 0o600


@dataclass(frozen=True)
class AuditOptions:
    """The first three are for a claim that gives none."""

    code_system: str
    setting: Setting
    date: datetime.date
    date_order: DateOrder | None = None
    id_column: str | None = None
    evidence: bool = True


def audit_tables(
    paths: Sequence[Path], models: Models, options: AuditOptions, out: Path | None
) -> None:
    coder_for = cache(lambda code_system: load_until_exit(models[code_system]))
    tables = [ClaimTable.at(path, options.id_column) for path in paths]
    readers = [ClaimReader(table, models, options.date_order) for table in tables]
    with _opened(out) as file:
        summary = audit(readers, coder_for, options, file, as_csv=is_csv(out))
    columns = dict.fromkeys(name for table in tables for name in table.read)
    print(summary.text(columns), file=sys.stderr)


def audit(
    readers: Sequence[ClaimReader],
    coder_for: Callable[[str], Coder],
    options: AuditOptions,
    file: BinaryIO,
    *,
    as_csv: bool,
) -> Summary:
    summary = Summary()
    file.write(CSV_HEADER * as_csv)
    for claim in (claim for reader in readers for claim in reader.claims()):
        if not claim.error:
            coder = coder_for(claim.facts.get("code_system", options.code_system))
            try:
                checked = _checked(coder, claim, options)
            except UserError as error:
                claim.error = f"{claim.place}: {error}"
            except Exception as error:  # Its message might quote the note.
                claim.error = f"{claim.place}: it could not be checked ({type(error).__name__})."
            else:
                summary.add(checked, coder.knowledge.labels.index)
                file.write(checked_rows(checked, as_csv=as_csv))
        if claim.error:
            summary.statuses["unread"] += 1
            file.write(error_row(claim.id, claim.error, as_csv=as_csv))
    return summary


def _checked(coder: Coder, claim: TableClaim, options: AuditOptions) -> CheckedClaim:
    facts = claim.facts
    lists: dict[bool, list[str]] = {False: [], True: []}
    for entry in sorted(claim.entries, key=lambda e: (e.role != "principal", e.position)):
        lists[_is_procedure(coder.knowledge, entry)].append(entry.written)
    if max(map(len, lists.values())) > MOST_CODES:
        raise UserError(f"The claim has over {MOST_CODES} diagnoses, or as many procedures.")
    encounter = Encounter(
        facts.get("setting", options.setting),
        facts.get("age"),
        facts.get("sex", "unknown"),
        facts.get("date", options.date),
    )
    check_length(len(text := facts.get("text", "")))
    status = facts.get("discharge_status", HOME)
    written = WrittenClaim(lists[False], lists[True], encounter, claim.poa, status, claim.id)
    checked = check_claim(coder, written, coder.work(text, encounter) if text else None)
    return checked if options.evidence else checked.without_evidence()


def _is_procedure(knowledge: Knowledge, entry: Entry) -> bool:
    if entry.role:
        return entry.role == "procedure"
    # With no dot, many strings are both in ICD-9, and most of a claim is diagnoses.
    return not code_named(knowledge, entry.written, "diagnosis") and bool(
        code_named(knowledge, entry.written, "procedure")
    )


@contextmanager
def _opened(out: Path | None) -> Iterator[BinaryIO]:
    if out is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        file = open(out, "xb", opener=partial(os.open, mode=_OWNER_ONLY))  # noqa: SIM115
    except FileExistsError:
        raise UserError(f"--out {out} exists. Name a new file.") from None
    try:
        with file:
            yield file
    except BaseException:
        out.unlink()  # Half an audit would pass for a whole one.
        raise
