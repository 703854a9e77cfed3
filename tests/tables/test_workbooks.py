"""A workbook gives what a person sees in it, and says what it leaves out."""

import re
import tracemalloc
from datetime import date
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from notecoder.tables.reading import TableError, read_table, scan_table

XLS = Path(__file__).parent / "data/marked.xls"
HEADER = ["id", "text"]
SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


@pytest.fixture
def saved(tmp_path):
    def save(book):
        book.save(path := tmp_path / "t.xlsx")
        return path

    return save


@pytest.fixture
def written(saved):
    def write(rows, strings="", prologue=""):
        """A workbook with this XML for its rows below the header, and for its shared strings."""
        path = saved(workbook(a=[]))
        with ZipFile(path) as archive:
            parts = {name: archive.read(name).decode() for name in archive.namelist()}
        header = "".join(f'<c t="str"><v>{name}</v></c>' for name in HEADER)
        parts[SHEET] = f"<worksheet><sheetData><row>{header}</row>{rows}</sheetData></worksheet>"
        parts[STRINGS] = f"{prologue}<sst>{strings}</sst>"
        link = f'<Relationship Id="s" Type="x/sharedStrings" Target="/{STRINGS}"/></Relationships>'
        links = "xl/_rels/workbook.xml.rels"
        parts[links] = parts[links].replace("</Relationships>", link)
        with ZipFile(path, "w", ZIP_DEFLATED) as archive:
            for name, part in parts.items():
                archive.writestr(name, part)
        return path

    return write


def scan(path):
    """Each row's id, and its text or the first sentence of its fault."""
    rows = scan_table(path, ["text"], ["id"])
    return [(row.text("id"), (row.fault or "").split(".")[0] or row.text("text")) for row in rows]


def marked():
    """As the xls file is."""
    partly = CellRichText("Gout ", TextBlock(InlineFont(strike=True), "sepsis"), ".")
    march = [HEADER, [1, "Sjögren’s"], [2, "Sepsis"], [3, partly], [4, "Asthma"]]
    book = workbook(march=march, old=[HEADER, [5, "Anemia"]])
    book["march"]["B3"].font = Font(strike=True)
    book["march"].row_dimensions[5].hidden = True
    book["old"].sheet_state = "veryHidden"
    return book


@pytest.mark.parametrize("kind", ["xlsx", "xls"])
def test_what_is_struck_out_or_hidden_is_not_read_as_if_it_stood(saved, kind):
    path = XLS if kind == "xls" else saved(marked())
    assert scan(path) == [
        ("1", "Sjögren’s"),
        ("2", "'text' is struck out"),
        ("3", "Gout ."),
        ("4", "it is hidden or filtered out"),
        ("5", "its sheet is hidden"),
    ]
    assert [row.number for row in scan_table(path, ["text"]) if row.omits_text] == [4]
    with pytest.raises(TableError, match="sheet 'march', row 3: 'text' is struck out"):
        list(read_table(path, ["text"]))


def test_a_struck_id_withdraws_its_row_but_a_struck_cell_of_another_column_does_not(saved):
    book = workbook(a=[[*HEADER, "to do"], [1, "Gout", "call"], [2, "CHF"]])
    book["a"]["C2"].font = book["a"]["A3"].font = Font(strike=True)
    assert scan(saved(book)) == [("1", "Gout"), ("2", "'id' is struck out")]


def test_shared_strings_are_read_as_excel_writes_them(written):
    struck = '<r><t>Gout,</t></r><r><rPr><strike/></rPr><t> no </t></r><r><rPr><strike val="0"/>'
    strings = f"<si>{struck}</rPr><t>CHF</t></r></si><si><t>a_x000D_\nb</t><rPh><t>c</t></rPh></si>"
    rows = "".join(f'<row><c><v>{n}</v></c><c t="s"><v>{n}</v></c></row>' for n in (0, 1))
    assert scan(written(rows, strings)) == [("0", "Gout, CHF"), ("1", "a\r\nb")]


def test_a_date_is_not_taken_for_a_number(saved):
    assert scan(saved(workbook(a=[HEADER, [date(2020, 3, 1), "CHF"]]))) == [("2020-03-01", "CHF")]


@pytest.mark.parametrize("other", [[["id", "note"], [2, "CHF"]], [["MRN", "Body"]], [[2, "CHF"]]])
def test_another_table_without_the_columns_is_a_fault(saved, other):
    path = saved(book := workbook(a=[HEADER, [1, "Gout"]], b=other, c=[HEADER, [3, "HIV"]]))
    first, (_, fault), last = scan(path)
    assert (first, last) == (("1", "Gout"), ("3", "HIV"))
    assert re.match("this sheet was not read: .* 'text'", fault)
    with pytest.raises(TableError, match="sheet 'b'"):
        list(read_table(path, ["text"]))
    book["b"].sheet_state = "hidden"
    assert [row.text("text") for row in read_table(saved(book), ["text"])] == ["Gout", "HIV"]


def test_a_cover_sheet_is_named_and_an_empty_one_is_not(saved, caplog):
    book = workbook(about=[["Export"], ["Made in March"]], a=[HEADER, [1, "Gout"]], empty=[])
    assert scan(saved(book)) == [("1", "Gout")]
    assert ["sheet 'about'" in message for message in caplog.messages] == [True]


@pytest.mark.parametrize("name", ["Read me", "Summary", "Lookup"])
def test_a_sheet_about_the_notes_is_named_unless_it_may_hold_some(saved, caplog, name):
    def beside(rows):
        return scan(saved(workbook(a=[HEADER, [1, "Gout"]], **{name: rows})))

    assert beside([["Ward", "Notes"], ["A", 1]]) == [("1", "Gout")]
    assert [f"sheet '{name}'" in message for message in caplog.messages] == [True]
    for rows in [["id", "summary"], [2, "CHF"]], [["MRN", "Body"], [2, "Has CHF. " * 30]]:
        assert "this sheet was not read" in beside(rows)[1][1]


@pytest.mark.parametrize("place", ["Z1048576", "XFD1048576"])
def test_a_stray_cell_far_away_costs_one_row(saved, place):
    book = workbook(a=[HEADER, [1, "Gout", None, "a remark"]])
    book["a"][place] = "x"
    path = saved(book)
    tracemalloc.start()
    rows, peak = scan(path), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert rows == [("1", "Gout"), ("", "its only cells lie outside the header's columns")]
    assert peak < 10_000_000


REFUSED = {
    "zip bomb": (lambda: ("", "<si/>" * 5_000_000), "200 times its size"),
    "huge string": (lambda: ("", f"<si><t>{'a' * 18_000_000}</t></si>"), "larger than any"),
    "one string many times": (
        lambda: (
            "<row>" + '<c t="s"><v>0</v></c>' * 99 + "</row>",
            f"<si><t>{'a' * 10**6}</t></si>",
        ),
        "larger than any",
    ),
    "endless row": (lambda: (f"<row>{'<c/>' * 200_001}</row>",), "larger than any"),
    "entities": (
        lambda: ("", "<si>&a;</si>", '<!DOCTYPE sst [<!ENTITY a "b">]>'),
        "not a readable",
    ),
    "missing string": (lambda: ('<row><c t="s"><v>7</v></c></row>',), "not a readable"),
    "torn": (lambda: ("<row><c>",), "not a readable"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_workbook_past_a_limit_or_damaged_is_refused(written, case):
    parts, cause = REFUSED[case]
    with pytest.raises(TableError, match=cause):
        scan(written(*parts()))


def test_a_torn_xls_is_refused_without_a_word_on_standard_output(tmp_path, capsys):
    (path := tmp_path / "t.xls").write_bytes(XLS.read_bytes()[:1500])
    with pytest.raises(TableError, match="not a readable workbook"):
        scan(path)
    assert not capsys.readouterr().out
