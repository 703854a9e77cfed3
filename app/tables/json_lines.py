"""Rows of JSON Lines. A value that is a list or an object stays one."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from notecoder.tables.rows import HEADER_WITHIN_ROWS, MissingColumns, Row, Table, TableError

NOT_AN_OBJECT = "JSON Lines needs one whole object a line"
_AS_WRITTEN = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)


def read_json_lines(lines: Iterator[str], table: Table) -> Iterator[Row]:
    decoder = _AS_WRITTEN if table.archive else json.JSONDecoder()
    records = ((n, _object(line, decoder)) for n, line in enumerate(lines, 1) if line.strip())
    # Exporters leave out empty values, so only the first objects stand in for a header.
    first = list(islice(records, HEADER_WITHIN_ROWS if table.archive else 1))
    if all(table.missing(record or {}) for _, record in first):
        number, record = first[0]
        if record is None:
            raise TableError(table.path, NOT_AN_OBJECT, number)
        raise MissingColumns(table.path, f"it has no '{table.missing(record)[0]}'", number)
    for number, record in chain(first, records):
        if record is None:
            yield table.row(number, [], {}, NOT_AN_OBJECT)
        else:
            yield table.row(number, list(record.values()), *table.positions(record))


def _object(line: str, decoder: json.JSONDecoder) -> dict[str, Any] | None:
    try:
        record = decoder.decode(line.removeprefix("\ufeff"))  # As in exports that were joined.
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None
