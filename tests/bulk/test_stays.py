"""FHIR bulk exports, PDF and DOCX files, and rows that are grouped into stays."""

import gzip
import json
from pathlib import Path

import pytest

from notecoder.bulk.output_file import LATER_FORMATS
from tests.bulk.archives import MARKER, csv_rows, lines_of, write_table
from tests.documents.docx_writer import docx, paragraph
from tests.documents.pdf_writer import PDF, SCAN, pdf, printed
from tests.documents.writers import attachment, reference

BY_STAY = ("--encounter-column", "visit")
ROWS = [
    ("a", "007", "History and physical", "2026-03-01", "", "ASSESSMENT: Asthma."),
    ("b", "8", "progress", "", "", "ASSESSMENT: Anemia."),
    ("c", "", "", "", "", "DIAGNOSES: Gout."),
    ("d", "007", "discharge_summary", "", "2026-03-05", "DISCHARGE DIAGNOSES: Gout. Asthma."),
]


def table(rows=ROWS, **more):
    names = ("id", "visit", "type", "date", "discharged", "text")
    notes = [
        dict(zip(names, row, strict=True)) | {name: cells[at] for name, cells in more.items()}
        for at, row in enumerate(rows)
    ]
    return write_table(Path("notes.csv"), notes)


def export(name, *resources):
    text = "".join(f"{r if isinstance(r, str) else json.dumps(r)}\n" for r in resources).encode()
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(gzip.compress(text) if name.endswith(".gz") else text)
    return name


def note(id, content, encounter="Encounter/1"):
    context = {"encounter": [{"reference": encounter}]}
    return reference(content, id=id, context=context, text={"div": "<div>A note</div>"})


def claim(row):
    return {row["sequence"]["principal"], *row["sequence"]["secondary"]}


def test_rows_of_one_encounter_are_one_stay_wherever_they_stand(code):
    ended = code(table(), *BY_STAY)
    assert (ended.status, ended.ids) == (0, ["007", "8", "c"])
    stay = ended.rows[0]
    assert (claim(stay), stay["date"]) == ({"274.9", "493.90"}, "2026-03-05")
    described = [(each["id"], each["type"]) for each in stay["documents"]]
    assert described == [("a", "history_and_physical"), ("d", "discharge_summary")]
    assert "no encounter, each coded alone: 1" in ended.stderr


@pytest.mark.parametrize(
    ("column", "cells", "cause"),
    [
        ("age", ["", "", "", MARKER], "row 5: 'age'"),
        ("admitted", ["2026-03-01", "", "", "2026-03-02"], "rows differ in 'admitted'"),
        ("admitted", ["2026-03-09", "", "", ""], "before 'admitted'"),
        ("patient_id", [MARKER, "", "", "2"], "different patients"),
    ],
)
def test_a_bad_row_fails_its_stay_and_no_other(code, column, cells, cause):
    ended = code(table(**{column: cells}), *BY_STAY)
    assert ["error" in row for row in ended.rows] == [True, False, False]
    assert cause in ended.rows[0]["error"]
    assert MARKER not in ended.stdout + ended.stderr


def test_stays_are_resumed_unless_one_has_gained_a_row(code, refusal, out):
    assert code(table(), *BY_STAY, "--out", out).status == 0
    whole = out.read_bytes()
    out.write_bytes(whole[: len(whole) * 2 // 3])
    assert code(table(), *BY_STAY, "--out", out, "--resume").status == 0
    assert out.read_bytes() == whole
    assert "--encounter-column" in refusal(table(), "--out", out, "--resume")
    assert "have changed" in refusal(table([*ROWS, ROWS[1]]), *BY_STAY, "--out", out, "--resume")


def test_no_evidence_leaves_out_a_stays_text(code, out):
    rows = [("a", "1", "", "", "", f"DIAGNOSIS: Acute {MARKER} pancreatitis.")]
    assert code(table(rows), *BY_STAY, "--no-evidence", "--out", out).status == 0
    assert MARKER.encode() not in out.read_bytes()


def test_the_column_must_be_there(code):
    assert "'stay'" in code(table(), "--encounter-column", "stay").status


def test_csv_has_poa_and_the_drg_in_icd10(code, monkeypatch):
    monkeypatch.delenv("NOTECODER_ONLY_CODE_SYSTEM")
    patient = {"age": ["67"] * 4, "sex": ["F"] * 4}
    code(table(**patient), *BY_STAY, "--code-system", "icd10cm", "--out", "out.csv")
    principal = csv_rows(Path("out.csv"))[0]
    assert principal["poa"] == "Y"
    assert principal["drg"].lstrip("'").isdigit()


@pytest.mark.parametrize("name", ["DocumentReference.ndjson", "DocumentReference.ndjson.gz"])
def test_an_export_gives_its_notes_and_counts_the_rest(code, name):
    report = {"resourceType": "DiagnosticReport", "id": "r", "conclusion": "Asthma."}
    lab = {"resourceType": "DiagnosticReport", "id": "l"}
    export(f"in/{name}", note("1", attachment("Gout.")), lab, '{"resourceType": "Doc', report)
    export("in/Patient.ndjson", *[{"resourceType": "Patient"}] * 2)
    ended = code("in", "--out", "out.jsonl")
    first, torn, last = lines_of(Path("out.jsonl"))
    assert (first["id"], first["text"], claim(first)) == ("DocumentReference/1", "Gout.", {"274.9"})
    assert "line 3: It is not a whole FHIR resource" in torn["error"]
    assert last["id"] == "DiagnosticReport/r"
    assert "passed over: 3 (2 Patient, 1 DiagnosticReport with no text)" in ended.stderr
    whole = Path("out.jsonl").read_bytes()
    Path("out.jsonl").write_bytes(whole[:-20])
    code("in", "--out", "out.jsonl", "--resume")
    assert Path("out.jsonl").read_bytes() == whole


def test_an_export_that_was_cut_short_stops_the_run(code):
    path = Path(export("a.ndjson.gz", *(note(str(n), attachment("Gout.")) for n in range(3))))
    path.write_bytes(path.read_bytes()[:-12])
    assert "damaged or cut short" in code(path).status


def test_an_export_is_grouped_by_its_references_and_a_scan_is_told(code):
    export(
        "in/a.ndjson", note("1", attachment("Gout.")), note("2", attachment("CHF"), "Encounter/2")
    )
    export("in/b.ndjson", note("3", attachment(pdf(SCAN), PDF), "https://ehr.test/Encounter/1"))
    ended = code("in", "--encounter-column", "encounter")
    assert ended.ids == ["Encounter/1", "Encounter/2"]
    assert [each["used"] for each in ended.rows[0]["documents"]] == [True, False]
    assert "unread_attachment" in [warning["code"] for warning in ended.rows[0]["warnings"]]


def test_a_folders_pdf_and_docx_are_coded_unless_its_output_was_begun_without_them(code):
    Path("in").mkdir()
    Path("in/m.txt").write_text("Gout.")
    code("in", "--out", "old.jsonl")
    record = Path("old.jsonl.resume")
    record.write_text(record.read_text().replace(f',"{LATER_FORMATS}":"True"', ""))
    Path("in/a.pdf").write_bytes(printed("Gout."))
    Path("in/b.docx").write_bytes(docx(paragraph("Gout.")))
    Path("in/z.txt").write_text("Gout.")
    assert [(row["text"], claim(row)) for row in code("in").rows[:2]] == [("Gout.", {"274.9"})] * 2
    for _ in range(2):
        ended = code("in", "--out", "old.jsonl", "--resume")
        assert (ended.status, "begun without PDF" in ended.stderr) == (0, True)
    assert [row["id"] for row in lines_of(Path("old.jsonl"))] == ["in/m.txt", "in/z.txt"]
