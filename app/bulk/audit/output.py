"""A claim's part of the output, as JSON Lines or CSV."""

import codecs
import csv
import io
import json
from collections.abc import Iterable
from typing import Any

from notecoder.bulk.spreadsheet_escaping import as_text
from notecoder.claims.checks.reply import CheckedClaim

_COLUMNS = (
    "id status kind severity codes message suggested evidence drg hccs code_system date error"
).split()
# Without the mark, Excel reads UTF-8 as Windows-1252.
CSV_HEADER = codecs.BOM_UTF8 + ",".join(_COLUMNS).encode() + b"\r\n"


def status_of(checked: CheckedClaim) -> str:
    return checked.findings[0].severity if checked.findings else "clean"


def checked_rows(checked: CheckedClaim, *, as_csv: bool) -> bytes:
    if not as_csv:
        return f"{checked.model_dump_json()}\n".encode()
    impact = checked.impact
    shared = {
        "id": checked.id,
        "status": status_of(checked),
        "drg": impact.drg.code if impact and impact.drg else "",
        "hccs": "; ".join(str(hcc.category) for hcc in (impact.hccs if impact else ())),
        "code_system": checked.code_system,
        "date": checked.date,
    }
    findings = [
        finding.model_dump(include={"kind", "severity", "message"})
        | {
            "codes": "; ".join(finding.codes),
            "suggested": "; ".join(finding.suggested),
            "evidence": " | ".join(" ".join(quote.text.split()) for quote in finding.evidence),
        }
        for finding in checked.findings
    ]
    return _csv(shared | finding for finding in findings or [{}])


def error_row(id: str, error: str, *, as_csv: bool) -> bytes:
    if as_csv:
        return _csv([{"id": id, "status": "unread", "error": error}])
    return f"{json.dumps({'id': id, 'error': error}, ensure_ascii=False)}\n".encode()


def _csv(rows: Iterable[dict[str, Any]]) -> bytes:
    text = io.StringIO()
    # All text is quoted, as some spreadsheets also split on semicolons and tabs.
    writer = csv.DictWriter(text, _COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow({k: as_text(v) if isinstance(v, str) else v for k, v in row.items()})
    return text.getvalue().encode()
