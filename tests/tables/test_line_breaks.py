"""Quotes and line breaks never join two patients, or make two of one."""

import csv
from io import StringIO

import pytest

from notecoder.tables.reading import TableError, read_table, scan_table


@pytest.fixture
def scan(tmp_path):
    def rows(content):
        """Each row's id, and its text unless it has a fault."""
        (path := tmp_path / "t.csv").write_bytes(content.encode())
        rows = scan_table(path, ["text"], ["id"])
        return [(row.text("id"), None if row.fault else row.text("text")) for row in rows]

    return rows


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("delimiter", "\t,;|")
@pytest.mark.parametrize(
    ("table", "id"),
    [
        ('id~text/1~"Big toe/2~Asthma, mild/3~Cut of 2"/4~Gout/', "1"),
        ('id~text/ann~"Big toe//bo-2~Cut of 2"/4~Gout/', "ann"),
        ('id~text~age/1~"Big toe~5/2~Asthma/3~Cut of 2"/4~Gout~6/', "1"),
        ('text~id/"Big toe~1/Asthma~2/Cut of 2"~3/Gout~4/', ""),
    ],
)
def test_rows_between_two_stray_quotes_are_not_one_note(scan, table, id, delimiter, end):
    content = table.replace("~", delimiter).replace("/", end)
    assert scan(content) == [(id, None), ("4", "Gout")]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("delimiter", "\t,;|")
@pytest.mark.parametrize("columns", ["id text", "text id", "id text age", "age id text"])
def test_a_spreadsheets_cell_of_several_lines_is_read(scan, columns, delimiter, end):
    notes = [
        "Chest pain, cough; fever\nGout, stable; rest",
        'Plan:\n1. rest\n\n2, or 3, days\n"ice" on a cut of 2"',
        "Vitals\nall stable\nBP\t120/80\nPneumonia | No",
        "Stable\nPlan:\trest",
    ]
    writer = csv.DictWriter(
        file := StringIO(), columns.split(), "9", delimiter=delimiter, lineterminator=end
    )
    writer.writeheader()
    writer.writerows({"id": str(id), "text": text} for id, text in enumerate(notes))
    assert scan(file.getvalue()) == [(str(id), text) for id, text in enumerate(notes)]


def test_excels_line_ends_show_that_lines_like_rows_are_one_cell(scan):
    assert scan('id\ttext\r\n1\t"Plan\n2\trest"\r\n') == [("1", "Plan\n2\trest")]


def test_plain_tsv_may_open_a_note_with_a_quotation(scan):
    assert scan('id\ttext\n1\t"Sore toe" for 2 days\n') == [("1", '"Sore toe" for 2 days')]


@pytest.mark.parametrize(
    "piece",
    ["and asthma, stable", "Asthma", "HIV,stable", "HIV,CHF,gout", "B12 low,treated", "2019, CABG"],
)
@pytest.mark.parametrize("delimiter", ",\t")
def test_after_an_unquoted_break_neither_half_is_a_note_or_an_id(scan, piece, delimiter):
    content = f"id,text\n1,Gout\n2,No sign of\n{piece}\n3,Anemia\n".replace(",", delimiter)
    assert scan(content) == [("1", "Gout"), ("2", None), ("", None), ("3", "Anemia")]


@pytest.mark.parametrize(
    ("content", "halves"),
    [
        ("id,text,age\n2,No sign of\nasthma,67\n3,Anemia,5", ["2", ""]),
        ("text,id\nNo sign of\nasthma,2\nAnemia,3", ["", ""]),
        ("text,id\nHIV, no sign of\nasthma,2\nAnemia,3", ["", ""]),
        ("ward,id,text\nA,2,No sign of\nHIV, CHF, gout\nB,3,Anemia", ["2", ""]),
    ],
)
def test_an_unquoted_break_is_found_in_any_order_of_columns(scan, content, halves):
    assert scan(content) == [*((id, None) for id in halves), ("3", "Anemia")]


@pytest.mark.parametrize(
    "ids",
    [["Ann Lee", "Bo", "Cy de Wit"], ["9", "10", "A-11", "NULL", ""], ["a3f9", "beef"], ["a", "1"]],
)
def test_ids_of_any_usual_kind_are_not_taken_for_pieces(scan, ids):
    content = "id,text,age\n" + "".join(f"{id},Gout,5\n" for id in ids)
    assert scan(content) == [(id, "Gout") for id in ids]


def test_quotes_settle_a_doubt(scan):
    assert scan('id,text\n1,Gout\n"Ann Lee",CHF\n') == [("1", "Gout"), ("Ann Lee", "CHF")]
    assert scan('id,text\n1,"Gout"\n(1 row)\n') == [("1", "Gout"), ("", None)]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [('1\t"SECRET\n2\tcut of 2"', "rows of their own"), ("1\tno\nSECRET", "holds a line break")],
)
def test_a_table_that_must_be_whole_is_refused_with_the_cause(tmp_path, rows, cause):
    (path := tmp_path / "t.tsv").write_text(f"id\ttext\n{rows}\n")
    with pytest.raises(TableError, match=f"row 2: .*{cause}") as refusal:
        list(read_table(path, ["text"], ["id"]))
    assert "SECRET" not in str(refusal.value)
