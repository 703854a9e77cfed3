"""CSV for spreadsheets, and flags that cannot work."""

from pathlib import Path

import pytest

from notecoder.bulk.spreadsheet_escaping import as_text
from tests.bulk.archives import csv_rows


def test_csv_has_a_row_for_each_recommended_code_and_loses_no_note(code, table):
    order = code(table).rows[0]["sequence"]
    assert "1 of 5" in code(table, "--out", "out.CSV").status
    rows = csv_rows(Path("out.CSV"))
    first, (blank, uncoded) = rows[: int(rows[0]["codes"])], rows[-4:-2]
    expected = [order["principal"], *order["secondary"], *order["procedures"]]
    assert [row["code"] for row in first] == list(map(as_text, expected))
    assert {"'250.00", "274.9"} <= {row["code"] for row in first}
    assert [row["role"] for row in first] == ["principal", "secondary", "procedure"]
    assert (first[0]["id"], first[-1]["evidence"]) == ("'007", "Appendectomy")
    assert (blank["id"], blank["error"]) == ("'=1+1", "notes.csv, row 4: The note is blank.")
    assert (uncoded["codes"], uncoded["warnings"]) == ("0", "nothing_recommended")


@pytest.mark.parametrize(
    "cell",
    "=A1|+1|-x|@SUM(1)| =1|\tx|'x|007|250.00|003.0|01.17|12.11|1-2|3/4|MAR1|1 June 2020|1e5|5%"
    "|10:30 pm|2020-01-02T03:04|1,5| 17|123456789012|TRUE|#N/A".split("|"),
)
def test_a_cell_that_a_spreadsheet_would_run_or_change_is_marked(cell):
    assert as_text(cell) == f"'{cell}"


@pytest.mark.parametrize("cell", ["", "17", "428.23", "47.09", "V58.61", "E849.0", "enc-17", "May"])
def test_any_other_cell_is_left_alone(cell):
    assert as_text(cell) == cell


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--resume"], "needs --out"),
        (["--out", "codes.xlsx"], "end --out in .csv"),
        (["--out", "gone/codes.csv"], "No such file"),
        (["--out", "codes.csv", "--top-k", 3], "--top-k does nothing to CSV"),
        (["--out", "codes.csv", "--top-k", 3, "--resume"], "--top-k does nothing to CSV"),
        (["--id-column", "Text"], "a column of its own"),
        (["--id-column", ""], "a column of its own"),
        (["--extra-codes", "a.csv", "--extra-codes", "b.csv"], "takes one table"),
        (["--dask", "127.0.0.1"], "as tcp://HOST:PORT"),
        (["--dask", "tls://127.0.0.1:1"], "needs certificates"),
        (["--dask", ""], "needs a scheduler's address"),
        (["--dask", "127.0.0.1:1", "--workers", 2], "takes the place of --workers"),
    ],
)
def test_flags_that_cannot_work_are_refused(code, table, flags, cause):
    assert cause in code(table, *flags).status
    assert [path.name for path in Path().iterdir()] == [table]
