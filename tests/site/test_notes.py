import json

import openpyxl
import pytest

from notecoder.errors import UserError
from notecoder.training.site.notes import read_coded_table
from notecoder.training.site.split import split_by_patient


@pytest.fixture
def read(tmp_path, knowledge):
    def read(content, name="notes.csv"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return read_coded_table(tmp_path / name, knowledge, "inpatient")

    return read


@pytest.mark.parametrize(
    "cell",
    [
        "038.9 250.00 V58.61 E849.0",
        "0389;25000;v5861;e8490;",
        "038.9, 250.00 | V5861\nE8490",
        "{0389,25000,V5861,E8490,NULL}",
        "['038.9', '250.00', 'V58.61', 'E849.0']",
    ],
)
def test_codes_are_read_however_they_are_written(read, cell):
    intake = read(f'text,diagnoses\nSepsis.,"{cell}"\n')
    assert intake.notes[0].codes == ["038.9", "250.00", "V58.61", "E849.0"]
    assert not intake.faults


def test_the_column_decides_where_the_dot_goes_and_zeros_count(read):
    intake = read("text,diagnoses,procedures\nA.,4019,4019 0117\nB.,486,117\n")
    assert [note.codes for note in intake.notes] == [["401.9", "40.19", "01.17"], ["486"]]
    assert "(11.7 x1)" in "\n".join(intake.report())


@pytest.mark.parametrize("number", [401.9, 486, ["486", 401.9]])
def test_a_code_stored_as_a_json_number_is_refused_with_its_row(read, number):
    rows = [{"text": "A.", "diagnoses": ["486"]}, {"text": "B.", "diagnoses": number}]
    with pytest.raises(UserError, match=r"row 2.*format the column as text"):
        read("\n".join(map(json.dumps, rows)), "notes.jsonl")


def test_a_numeric_workbook_cell_is_refused_with_its_row(tmp_path, knowledge):
    workbook = openpyxl.Workbook()
    for row in (["Coded notes"], ["Text", "Diagnoses"], ["A.", "038.9"], ["B.", 38.9]):
        workbook.active.append(row)
    workbook.save(tmp_path / "notes.xlsx")
    with pytest.raises(UserError, match=r"row 4.*format the column as text"):
        read_coded_table(tmp_path / "notes.xlsx", knowledge, "inpatient")


def test_the_report_accounts_for_every_row_and_quotes_no_text(read):
    intake = read(
        "id,text,diagnoses\n"
        "1,Marker one.,486 486 585\n"
        "2,,486\n"
        "3,Marker three.,\n"
        "4,Marker four.,274.9 999.999 Marker 38.9 004.5\n"
        "5,Marker five.,I10 E119 V10.3\n"
        "1,Marker one.,401.9\n"
    )
    assert [note.codes for note in intake.notes] == [["486", "401.9"], ["274.9"]]
    report = "\n".join(intake.report())
    for expected in (
        "Read 6 rows",
        "2 notes of 2 patients",
        "same id and text: 1",
        "counted once: 1",
        "the note is blank: 1 (row 3)",
        "no billable code: 1 (row 4)",
        "ICD-10: 1 (row 6)",
        "dropped zeros): 1 (585 x1)",
        "leading zero: 1 (38.9 x1)",
        "v32: 1 (004.5 x1)",
        "like a code: 2.",
    ):
        assert expected in report
    assert "marker" not in report.lower()


@pytest.mark.parametrize("codes", ["I50.23 E11.9", "E785", "j189", "E8770 N179"])
def test_a_file_of_icd10_codes_is_refused_as_such(read, codes):
    with pytest.raises(UserError, match="ICD-10"):
        read(f"text,diagnoses\nA.,{codes}\nB.,{codes}\nC.,V10.3\n").check()


def test_a_file_with_nothing_to_learn_from_is_refused(read):
    with pytest.raises(UserError, match="no row has both"):
        read("text,diagnoses\nA.,\n").check()


def test_a_row_may_give_its_setting(read):
    intake = read("text,diagnoses,setting\nA.,486,Outpatient\nB.,486,\n")
    assert [note.setting for note in intake.notes] == ["outpatient", "inpatient"]
    with pytest.raises(UserError, match=r"row 2.*inpatient or outpatient"):
        read("text,diagnoses,setting\nA.,486,ward\n")


def test_no_patient_is_on_both_sides_of_a_split(read):
    rows = "".join(f"Note {n}.,486,{'pP'[n % 2]}{n % 21}\n" for n in range(100))
    notes = read(f"text,diagnoses,Patient ID\n{rows}").notes
    taken, rest = split_by_patient(notes, 20, seed=1)
    assert 15 < len(taken) <= 20
    assert len(taken) + len(rest) == 100
    assert len({note.patient for note in notes}) == 21
    assert not {note.patient for note in taken} & {note.patient for note in rest}
    assert taken == split_by_patient(notes, 20, seed=1)[0] != split_by_patient(notes, 20, seed=2)[0]
