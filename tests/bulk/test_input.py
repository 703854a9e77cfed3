"""Tables and folders, as users have them."""

import json
from pathlib import Path

import pytest
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from notecoder.coding.coder import Coder
from tests.api.clients import recommended
from tests.bulk.archives import MARKER, lines_of, write_table
from tests.documents.writers import message, obx

IDS = ["007", " a b ", "1.10", "007", "1e5", 'ü;,"x', "12345678901234567890"]


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def save_workbook(name, **sheets):
    workbook = Workbook()
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(name)
    return name


def test_ids_stay_as_written_in_every_kind_of_table_and_on_every_sheet(code):
    notes = [{"id": id, "text": "Gout."} for id in IDS]
    sheet = [["ID", "Text"], *([id, "Gout."] for id in IDS)]
    tables = [
        write_table(Path("t.csv"), notes),
        write("t.jsonl", "\n".join(map(json.dumps, notes))),
        save_workbook("t.xlsx", march=sheet, april=sheet),
    ]
    ended = code(*tables)
    assert (ended.status, ended.ids) == (0, IDS * 4)
    assert "28 notes: 28 coded, 0 failed" in ended.stderr


def test_ids_that_are_numbers_stay_as_written_or_are_refused(code):
    numbers = ["17", "1.10", "1e5", "12345678901234567890"]
    lines = write("t.jsonl", "".join(f'{{"id": {n}, "text": "Gout."}}\n' for n in numbers))
    book = save_workbook("t.xlsx", a=[["id", "text"], [17, "Gout."], [10**17 + 1, "Gout."]])
    ended = code(lines, book)
    assert ended.ids == [*numbers, "17", "t.xlsx:a:3"]
    assert "Format the column as text" in ended.rows[-1]["error"]


def test_a_row_with_no_id_is_named_by_its_place(code):
    ended = code(write("a.csv", "id,text\n,Gout.\n"), write("b.csv", "Notes\n\ntext\nGout.\n"))
    assert ended.ids == ["a.csv:2", "b.csv:4"]
    assert "named by their file and row: 2. --id-column" in ended.stderr


def test_other_columns_can_be_named_and_must_be_there(code):
    table = write("t.csv", 'Export\r\n\r\nRow ID;Note Text\r\n01;"No fever.\r\nGout"\r\n')
    ended = code(table, "--id-column", "row_id", "--text-column", "note text")
    assert [(row["id"], recommended(row)) for row in ended.rows] == [("01", {"274.9"})]
    for flags in ([], ["--text-column", "note text", "--id-column", "mrn"]):
        assert "no header row" in code(table, "--out", "out.csv", *flags).status
    assert [path.name for path in Path().iterdir()] == [table]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("excel.txt", "id\ttext\r\n1\tGout.\r\n2\tGout.\r\n".encode("utf-16")),
        ("lines.json", '{"id": 1, "text": "Gout."}\n{"id": 2, "text": "Gout."}\n'),
    ],
    ids=["txt", "json"],
)
def test_a_table_under_a_notes_suffix_is_not_coded_as_one_note(code, name, content):
    assert code(write(name, content)).ids == ["1", "2"]


@pytest.mark.parametrize("line_break", ["", "\n"])
def test_a_fhir_resource_is_not_taken_for_a_table(code, line_break):
    parts = [
        '{"resourceType": "DocumentReference", "id": "1", "text": {"status": "empty"}, "type":',
        '{"id": "2", "text": "Letter"}',
        ', "content": [{"attachment": {"contentType": "text/plain", "data": "R291dC4="}}]}',
    ]
    (row,) = code(write("a.json", line_break.join(parts))).rows
    assert (row["id"], row["text"]) == ("a.json", "Gout.")


def test_a_documents_setting_gives_way_to_the_flag(code):
    write("visit.hl7", message("PV1|1|O", obx("Gout.")))
    rows = [*code("visit.hl7").rows, *code("visit.hl7", "--setting", "inpatient").rows]
    assert [row["setting"] for row in rows] == ["outpatient", "inpatient"]


def test_age_sex_and_setting_come_from_their_columns(code):
    rows = ["67;F;Out-patient", "0,5;male;", ">89;NULL;IP", "300;;", ";2;", ";;ward"]
    table = write("t.csv", "text;Age;Sex;Setting\n" + "".join(f"Gout.;{row}\n" for row in rows))
    results = code(table, "--setting", "outpatient").rows
    assert [(*row["patient"].values(), row["setting"]) for row in results[:3]] == [
        (67, "female", "outpatient"),
        (0.5, "male", "outpatient"),
        (89, "unknown", "inpatient"),
    ]
    for row, column in zip(results[3:], ["age", "sex", "setting"], strict=True):
        assert f"'{column}' must be" in row["error"]


@pytest.mark.parametrize(
    ("header", "bad", "id", "cause"),
    [
        ("id,text", "7, ", "7", "blank"),
        ("id,text", "7," + "SECRET " * 30_000, "7", "200,000"),
        ("id,text", "7,SECRET, and more", "7", "more cells"),
        ("text,id", "so,SECRET,7", "t.csv:3", "more cells"),
        ("id,text", '7,"he said "SECRET" twice"', "7", "quote"),
        ("id,text", "7,SECRET \udcff", "7", "broken character"),
        (None, '{"id": "7", "text": "SECRET', "t.jsonl:2", "one whole object"),
        (None, '{"id": "7"}', "7", "blank"),
        (None, '{"id": "7", "text": "SECRET \\ud800"}', "7", "broken character"),
        (None, '{"id": "7", "text": {"div": "SECRET"}}', "7", "not text"),
        (None, '{"id": ["SECRET"], "text": "Gout."}', "t.jsonl:2", "neither text nor"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_bad_row_costs_only_itself(code, header, bad, id, cause):
    good = {"id": "é", "text": "It’s gout."}
    line = ",".join(good[name] for name in header.split(",")) if header else json.dumps(good)
    content = "\n".join(filter(None, [header, line, bad, line])).encode(errors="surrogateescape")
    ended = code(write("t.csv" if header else "t.jsonl", content))
    assert ended.ids == ["é", id, "é"]
    assert ended.rows[1].keys() == {"id", "error"}
    assert cause in ended.rows[1]["error"]
    assert "1 of 3 notes" in ended.status
    assert "SECRET" not in ended.stdout + ended.stderr


@pytest.mark.parametrize("name", ["t.csv", "t.txt"])
def test_an_unquoted_line_break_makes_no_id_of_a_notes_words(code, name):
    ended = code(write(name, "mrn,text\n1,No\nSECRET, gout\n2,Gout.\n"), "--id-column", "mrn")
    assert ended.ids == ["1", f"{name}:3", "2"]
    assert ["error" in row for row in ended.rows] == [True, True, False]


def test_struck_words_of_a_cell_are_left_out_with_a_warning(code):
    text = CellRichText("Gout. ", TextBlock(InlineFont(strike=True), "Asthma."))
    (row,) = code(save_workbook("t.xlsx", a=[["id", "text"], [1, text]])).rows
    assert recommended(row) == {"274.9"}
    assert [warning["code"] for warning in row["warnings"]] == ["omitted_text"]


def test_an_unclosed_quote_stops_the_run_where_it_can_be_resumed(code):
    content = 'id,text\n1,Gout.\n2,"Asthma.\n3,"Anemia."\n'
    ended = code(write("t.csv", content), "--out", "out.jsonl")
    assert "t.csv, row 3: a quote is unclosed" in ended.status
    assert "Add --resume" in ended.stderr
    write("t.csv", content.replace("Asthma.", 'Asthma."'))
    assert code("t.csv", "--out", "out.jsonl", "--resume").status == 0
    assert [row["id"] for row in lines_of(Path("out.jsonl"))] == ["1", "2", "3"]


def test_a_bug_costs_one_note_and_does_not_quote_it(code, monkeypatch):
    real = Coder.code

    def faulty(self, text, **options):
        if MARKER in text:
            raise KeyError(text)
        return real(self, text, **options)

    monkeypatch.setattr(Coder, "code", faulty)
    ended = code(write("t.csv", f"id,text\n1,{MARKER}\n2,Gout.\n"))
    assert ["KeyError" in row.get("error", "") for row in ended.rows] == [True, False]
    assert MARKER not in ended.stdout + ended.stderr + ended.status


def test_a_folder_gives_its_notes_and_tables_and_counts_the_rest(code):
    for name in ("a.txt", "._a.txt", "scan.png", "ward/scan.PNG", "ward/z.txt"):
        write(f"in/{name}", "Gout.")
    write("in/index.csv", "file,ward\na.txt,3\n")
    write("in/more.tsv", "id\ttext\n9\tGout.\n")
    write("in/torn.xlsx", b"PK\x03\x04")
    Path("in/loop").symlink_to(".")
    ended = code("in")
    assert ended.ids == ["in/a.txt", "9", "in/torn.xlsx", "in/ward/z.txt"]
    assert "not a readable workbook" in ended.rows[2]["error"]
    assert "over: 5 (2 .png, 1 hidden, 1 without the columns, 1 linked folder)" in ended.stderr


def test_a_document_comes_with_the_text_that_its_offsets_refer_to(code):
    write("in/a.html", "<h1>Diagnosis</h1><p><b>Gout</b>.</p>")
    write("in/b.rtf", r"{\rtf1\ansi Diagnosis: {\b Gout}.}")
    write("in/c.txt", "Gout.")
    *documents, plain = code("in").rows
    for row in documents:
        evidence = row["frequent"][0]["evidence"][0]
        assert row["text"][evidence["start"] : evidence["end"]] == "Gout"
    assert "text" not in plain
    assert not [row for row in code("in", "--no-evidence").rows if "text" in row]


def test_outputs_inside_the_folder_are_not_read_as_notes(code):
    write("in/a.txt", "Gout.")
    for flags in ([], ["--resume"]):
        ended = code("in", "--out", "in/z.json", *flags)
        assert (ended.status, "passed over" in ended.stderr) == (0, False)
        assert [row["id"] for row in lines_of(Path("in/z.json"))] == ["in/a.txt"]
    ended = code("in")
    assert (ended.ids, "1 earlier output" in ended.stderr) == (["in/a.txt"], True)


def test_a_table_with_no_rows_is_not_a_success(code):
    assert "Found no notes" in code(write("t.csv", "id,text\n")).status
