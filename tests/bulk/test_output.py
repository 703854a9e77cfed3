"""CSV for spreadsheets, and --resume."""

import json
import shutil
from pathlib import Path

import pytest

from notecoder.bulk.spreadsheet_escaping import as_text
from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
from tests.bulk.archives import csv_rows, write_table

NOTES = [
    {"id": "007", "text": "DIAGNOSES: Type 2 diabetes. Gout.\nPROCEDURE: Appendectomy."},
    {"id": "007", "text": "DIAGNOSES: Asthma. Anemia."},
    {"id": "=1+1", "text": " "},
    {"id": "'two\r\nlinés", "text": "Lunch was good."},
    {"id": "5", "text": "DIAGNOSES: Asthma. Gout."},
]


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "notes.csv", NOTES).name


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


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_resume_mends_an_output_that_was_cut_anywhere(code, table, name):
    code(table, "--out", out := Path(name))
    whole = out.read_bytes()
    line_ends = [at + 1 for at, byte in enumerate(whole) if byte == ord("\n")]
    near_ends = [end + step for end in line_ends for step in (-1, 0, 3)]
    for length in [0, 2, whole.index("é".encode()) + 1, *near_ends]:
        out.write_bytes(whole[:length])
        ended = code(table, "--out", out, "--resume")
        assert out.read_bytes() == whole
        assert "1 of 5 notes" in ended.status  # Whichever run met the blank note.
    assert "This run wrote 0 " in ended.stderr


def test_resume_starts_an_output_and_adds_rows_that_are_new(code, table):
    write_table(Path("first.csv"), NOTES[:2])
    assert code("first.csv", "--out", "out.csv", "--resume").status == 0
    assert "This run wrote 3 " in code(table, "--out", "out.csv", "--resume").stderr


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_resume_refuses_other_input_or_options_and_changes_nothing(code, table, name):
    code(table, "--out", out := Path(name))
    before = {path: path.read_bytes() for path in Path().glob("out*")}
    Path("codes.csv").write_text("code,title,parent\n079.84,Oropouche virus infection,079.8\n")
    edited = [NOTES[0] | {"text": "Gout."}, *NOTES[1:]]
    for notes, flags, cause in [
        (NOTES, ["--top-k", 3], "another --top-k"),
        (NOTES, ["--setting", "outpatient"], "another --setting"),
        (NOTES, ["--no-evidence"], "--evidence"),
        (NOTES, ["--extra-codes", "codes.csv"], "another --extra-codes"),
        (NOTES[::-1], [], "its note 1 is not the input's"),
        (NOTES[:3], [], "its note 4 is not the input's"),
        (edited, [], "have changed in the input"),
    ]:
        write_table(Path(table), notes)
        assert cause in code(table, "--out", out, "--resume", *flags).status
        assert {path: path.read_bytes() for path in before} == before


def test_resume_notices_an_edited_file_in_a_folder(code):
    Path("in").mkdir()
    Path("in/a.txt").write_text("Gout.")
    code("in", "--out", "out.jsonl")
    Path("in/a.txt").write_text("COPD.")
    assert "have changed" in code("in", "--out", "out.jsonl", "--resume").status


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_without_its_checkpoint_an_output_is_checked_by_its_ids_and_model(code, table, name):
    code(table, "--out", out := Path(name))
    whole = out.read_bytes()
    Path(f"{name}.resume").unlink()
    version = Bundle.open(DEFAULT_MODELS / "coding", "coding").manifest.version
    out.write_bytes(whole.replace(version.encode(), b"older"))
    assert "another model" in code(table, "--out", out, "--resume").status
    out.write_bytes(whole[:-50])
    code(table, "--out", out, "--resume")
    assert out.read_bytes() == whole


@pytest.mark.parametrize("content", ["my only copy", '{"id": "007", "text": "Gout."}\n'])
@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_resume_leaves_a_file_that_is_not_an_output_alone(code, table, name, content):
    Path(name).write_text(content)
    assert "not an output of notecoder" in code(table, "--out", name, "--resume").status
    assert Path(name).read_text() == content
    assert not Path(f"{name}.resume").exists()


def test_a_checkpoint_says_when_it_is_damaged_or_from_a_later_release(code, table):
    code(table, "--out", "out.csv")
    checkpoint = Path("out.csv.resume")
    assert json.loads(checkpoint.read_text())["format_version"] == 1
    for content, cause in [('{"format_version": 2}', "newer notecoder"), ("{", "damaged")]:
        checkpoint.write_text(content)
        assert cause in code(table, "--out", "out.csv", "--resume").status
    Path("out.csv").unlink()
    assert "1 of 5" in code(table, "--out", "out.csv").status


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--resume"], "needs --out"),
        (["--out", "codes.xlsx"], "end --out in .csv"),
        (["--out", "gone/codes.csv"], "No such file"),
        (["--dask", "127.0.0.1"], "as tcp://HOST:PORT"),
        (["--dask", "tls://127.0.0.1:1"], "needs certificates"),
        (["--dask", ""], "needs a scheduler's address"),
        (["--dask", "127.0.0.1:1", "--workers", 2], "takes the place of --workers"),
    ],
)
def test_flags_that_cannot_work_are_refused(code, table, flags, cause):
    assert cause in code(table, *flags).status


def test_a_stored_run_resumes(code):
    stored = Path(__file__).parents[1] / "stored"
    for path in stored.glob("archive-v1.*"):
        shutil.copy(path, path.name)
    out, earlier = Path("archive-v1.jsonl"), (stored / "archive-v1.jsonl").read_bytes()
    flags = ["--out", out, "--resume", "--top-k", 1, "--coding-model", stored / "coding-v1"]
    Path("notes.csv").write_text("id,text\n1,Gout.\n2,COPD.\n")
    assert "have changed" in code("notes.csv", *flags).status
    Path("notes.csv").write_text("id,text\n1,Gout.\n2,Asthma.\n3,Anemia.\n")
    assert code("notes.csv", *flags).status == 0
    assert json.loads(out.read_bytes().removeprefix(earlier))["id"] == "3"
