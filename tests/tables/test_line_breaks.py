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
    [
        ["Ann Lee", "Bo", "Cy de Wit"],
        ["Ann", "Bo Chan"],
        ["9", "10", "A-11", "NULL", ""],
        ["a3f9", "beef"],
        ["a", "1"],
        ["note1", "note 2", "discharge.txt"],
    ],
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


def exported(rows, **dialect):
    csv.writer(file := StringIO(), lineterminator="\n", **dialect).writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize(
    ("delimiter", "note"),
    [
        (",", "HTN,DM2,CKD\nlisinopril,metformin,aspirin"),
        ("\t", "Anemia\nTest\tValue\tUnit\nB12\t150\tpg/mL"),
    ],
)
def test_a_list_or_a_lab_table_that_is_wider_than_the_rows_is_one_cell(scan, delimiter, note):
    assert scan(exported([["id", "text"], [1, note]], delimiter=delimiter)) == [("1", note)]


def test_the_cells_after_a_note_are_not_taken_for_another_rows(scan):
    assert scan(',id,text,age\n0,7,"Gout\nRest",5\n') == [("7", "Gout\nRest")]


def test_a_row_that_quotes_every_cell_is_one_row(scan):
    rows = [["id", "text"], [1, note := "Surgery\n2019,CABG"]]
    assert scan(exported(rows, quoting=csv.QUOTE_ALL)) == [("1", note)]


def test_a_file_that_has_quoted_a_line_break_gets_the_benefit_of_the_doubt(scan):
    rows = [("1", "Gout\nRest"), ("2", "Low D\nStart\n50,000 units"), ("follow up", "CHF")]
    assert scan(exported([("id", "text"), *rows])) == rows


def test_a_cell_of_several_lines_does_not_excuse_plain_rows_between_stray_quotes(scan):
    content = 'id\ttext\n1\t"Gout\nRest"\n2\t"Big toe\n3\tCut of 2"\n'
    assert scan(content) == [("1", "Gout\nRest"), ("2", None)]


def test_every_note_may_open_with_a_space(scan):
    assert scan("id,text\n7, Gout\n1204, CHF\n") == [("7", " Gout"), ("1204", " CHF")]


@pytest.mark.parametrize("count", ["(1 row)", "\n(1 rows affected)", "1 row selected."])
def test_a_databases_count_of_rows_costs_no_note(scan, tmp_path, count):
    assert scan(f"id,text\n1,Gout\n{count}\n") == [("1", "Gout"), ("", None)]
    assert [row.text("text") for row in read_table(tmp_path / "t.csv", ["text"])] == ["Gout"]
