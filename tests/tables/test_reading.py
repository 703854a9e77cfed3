from pathlib import Path

import pytest
from openpyxl import Workbook

from notecoder.tables.reading import TableError, read_table, scan_table

TEXT = "I’m naïve, “they” say; it’s true"


def read(path: Path, content: str | bytes | None = None) -> list[tuple[int, str, str]]:
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    rows = read_table(path, ["text"], ["patient_id"])
    return [(row.number, row.text("text"), row.text("patient_id")) for row in rows]


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_delimiter_and_encoding_gives_the_same_row(tmp_path, delimiter, encoding):
    content = f'text{delimiter}patient_id\r\n"{TEXT}"{delimiter}007\r\n'
    assert read(tmp_path / "t.csv", content.encode(encoding)) == [(2, TEXT, "007")]


def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path):
    content = 'Export, March\n\n Patient ID ;TEXT;other\n1;"two\nlines";x\n;;\n2;last\n'
    assert read(tmp_path / "t.csv", content) == [(4, "two\nlines", "1"), (6, "last", "2")]


def test_a_row_with_an_empty_required_cell_is_still_given(tmp_path):
    assert read(tmp_path / "t.csv", "patient_id,text\n9,\n") == [(2, "", "9")]


def test_a_repeated_header_is_not_a_row(tmp_path):
    content = "text,x\na,1\ntext,x\nb,2\n"
    assert read(tmp_path / "t.csv", content) == [(2, "a", ""), (4, "b", "")]


def test_a_cell_may_be_longer_than_a_piece_of_the_file(tmp_path):
    note = "fièvre " * 200_000
    assert read(tmp_path / "t.csv", f"text\n{note}\n") == [(2, note, "")]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_the_first_accent_may_come_late(tmp_path, encoding):
    content = "text\r\n" + f"{'a' * 999}\r\n" * 1100 + "Sjögren’s"
    assert read(tmp_path / "t.csv", content.encode(encoding))[-1] == (1102, "Sjögren’s", "")


def test_rows_arrive_before_the_file_is_read_to_its_end(tmp_path):
    (path := tmp_path / "t.csv").write_text('text\nfirst\n"never closed\n')
    assert next(read_table(path, ["text"])).text("text") == "first"


def test_json_lines_keep_their_types(tmp_path):
    content = '{"Text": ["a", "b"], "patient_id": 401.9}\n\n{"patient_id": null}\n'
    assert read(path := tmp_path / "t.jsonl", content) == [(1, "a; b", "401.9"), (3, "", "")]
    assert next(read_table(path, ["patient_id"])).cells == {"patient_id": 401.9}


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns(tmp_path):
    workbook = Workbook()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet()
    for row in [[], ["text", "patient_id"], [TEXT, 17]]:
        sheet.append(row)
    workbook.save(path := tmp_path / "t.xlsx")
    assert read(path) == [(3, TEXT, "17")]
    assert next(read_table(path, ["patient_id"])).cells == {"patient_id": 17.0}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header row that names the columns 'text'"),
        ("note\nsecret\n", "no header row"),
        ("text,Text\nsecret,b\n", "row 1: two columns are named 'text'"),
        ("text,patient_id\nsecret, and more,1\n", "row 2: it has more cells than the header"),
        ('text\nfine\n"secret\nmore\n', "row 3: a quote is unclosed"),
        ('{"text": "a"}\n{"text": "secret\n', "row 2: JSON Lines needs one whole object"),
        ('{"note": "secret"}\n', "row 1: it has no 'text'"),
        (b"PK\x03\x04secret", "not a readable workbook"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x81\x8d\x90", "not CSV, TSV, JSON Lines or xlsx"),
        ("text\né\n".encode() + b"secr\xe9t", "row 3: .* mixes encodings"),
        ("text\nsecret".encode("utf-16le"), "not CSV, TSV, JSON Lines or xlsx"),
        pytest.param("text\n" + "secret" * 3_000_000, "over 16,777,216", id="endless line"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause_and_without_its_text(tmp_path, content, cause):
    with pytest.raises(TableError, match=cause) as refusal:
        read(tmp_path / "t", content)
    assert "secret" not in str(refusal.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(TableError, match=r"gone\.csv: it cannot be read"):
        read(tmp_path / "gone.csv")


def test_a_column_with_no_name_does_not_hide_the_separator(tmp_path):
    assert read(tmp_path / "t.csv", ";text\n0;a, b\n") == [(2, "a, b", "")]


def scan(path: Path, content: bytes) -> list[tuple[str, bool]]:
    path.write_bytes(content)
    return [(row.text("text"), bool(row.fault)) for row in scan_table(path, ["text"])]


@pytest.mark.parametrize(
    ("encoding", "stray"),
    [("utf-8", b"\xe9"), ("utf-8", b"\x81"), ("cp1252", b"\x81"), ("utf-16-le", b"\x00\xd8")],
)
def test_in_an_archive_a_stray_byte_marks_only_its_row(tmp_path, encoding, stray):
    mark = "" if encoding == "cp1252" else "\ufeff"
    before, after = f'{mark}text\n"{TEXT}"\nx', f'y\n"{TEXT}"\n'
    content = before.encode(encoding) + stray + after.encode(encoding)
    assert scan(tmp_path / "t.csv", content) == [(TEXT, False), ("", True), (TEXT, False)]


def test_an_archive_of_json_lines_may_start_with_a_bad_row(tmp_path):
    rows = scan(tmp_path / "t.jsonl", b'torn"}\n{"id": 1}\n{"text": "a"}\n')
    assert rows == [("", True), ("", False), ("a", False)]


def test_a_json_array_is_refused_whole(tmp_path):
    with pytest.raises(TableError, match="one whole object a line"):
        scan(tmp_path / "t.jsonl", b'[\n{"text": "a"},\n{"text": "b"}\n]\n')


@pytest.mark.parametrize(
    ("name", "part"), [("t.csv", "text,x\na,1\n"), ("t.jsonl", '{"text": "a"}\n')]
)
def test_joined_exports_may_each_have_a_byte_order_mark(tmp_path, name, part):
    assert scan(tmp_path / name, part.encode("utf-8-sig") * 2) == [("a", False)] * 2
