"""Invented tables in MIMIC-III's layout."""

import csv
import gzip

import pytest

from notecoder.errors import UserError
from notecoder.training.site.notes import read_mimic
from notecoder.training.site.split import split_mimic
from tests.site.tables import notecoder

NOTE_COLUMNS = (
    "ROW_ID SUBJECT_ID HADM_ID CHARTDATE CHARTTIME STORETIME CATEGORY DESCRIPTION CGID ISERROR TEXT"
)
CODE_COLUMNS = "ROW_ID SUBJECT_ID HADM_ID SEQ_NUM ICD9_CODE"


def note(patient, stay, text, category="Discharge summary", description="Report", error=""):
    return [patient, stay, "2150-01-01", "", "", category, description, "", error, text]


def write_tables(folder, notes, diagnoses, procedures, suffix=".csv.gz", case=str.upper):
    for name, columns, rows in (
        ("NOTEEVENTS", NOTE_COLUMNS, notes),
        ("DIAGNOSES_ICD", CODE_COLUMNS, diagnoses),
        ("PROCEDURES_ICD", CODE_COLUMNS, procedures),
    ):
        opener = gzip.open if suffix.endswith("gz") else open
        with opener(folder / f"{name}{suffix}", "wt", newline="") as file:
            csv.writer(file).writerows(
                [case(columns).split(), *([n, *row] for n, row in enumerate(rows))]
            )


def write_hospital(folder):
    diseases = [("gout", "2749"), ("asthma", "49390"), ("pneumonia", "486")]
    stays = [(stay // 2, stay, *diseases[stay % 3]) for stay in range(60)]
    notes = [note(patient, stay, f"Diagnosis:\n{name}") for patient, stay, name, _ in stays]
    write_tables(folder, notes, [[patient, stay, 1, code] for patient, stay, _, code in stays], [])


@pytest.mark.parametrize(("suffix", "case"), [(".csv.gz", str.upper), (".csv", str.lower)])
def test_a_stay_is_its_summary_and_addenda_with_its_codes_in_order(
    tmp_path, knowledge, suffix, case
):
    notes = [
        note(1, 10, "Also anemia.", description="Addendum"),
        note(1, 10, 'Seen by [**Last Name (un) 12**] for\n"sepsis".'),
        note(1, 10, "Resting.", category="Nursing"),
        note(1, 10, "Wrong chart.", error=1),
        note(2, "", "No stay."),
        note(3, 30, "Never coded."),
    ]
    diagnoses = [[1, 10, 10, "2859"], [1, 10, 2, "0389"], [1, 10, 3, "585"], [3, 30, "", ""]]
    write_tables(tmp_path, notes, diagnoses, [[1, 10, 1, "0117"]], suffix, case)
    intake = read_mimic(tmp_path, knowledge)
    (stay,) = intake.notes
    assert stay.text == 'Seen by   for\n"sepsis".\n\nAlso anemia.'
    assert stay.codes == ["038.9", "285.9", "01.17"]
    assert intake.rows == 2
    assert "585 x1" in "".join(intake.report())


def test_the_test_notes_are_whole_patients_and_always_the_same(tmp_path, knowledge):
    write_hospital(tmp_path)
    notes = read_mimic(tmp_path, knowledge).notes
    test, rest = split_mimic(notes)
    assert len(test) == 12
    assert not {n.patient for n in test} & {n.patient for n in rest}
    assert split_mimic(notes[::-1])[0] == test[::-1]


def test_a_missing_or_cut_table_is_named(tmp_path, knowledge):
    with pytest.raises(UserError, match=r"DIAGNOSES_ICD\.csv\.gz"):
        read_mimic(tmp_path, knowledge)
    write_hospital(tmp_path)
    notes = tmp_path / "NOTEEVENTS.csv.gz"
    notes.write_bytes(notes.read_bytes()[:-20])
    with pytest.raises(UserError, match=r"NOTEEVENTS.*cut short"):
        read_mimic(tmp_path, knowledge)


def test_training_and_evaluation_keep_to_their_sides(tmp_path, tiny_bundle):
    write_hospital(tmp_path)
    model = tmp_path / "model"
    trained = notecoder(
        "train coding --epochs 1", mimic=tmp_path, init=tiny_bundle.folder, out=model
    )
    assert "Kept 12 test notes out" in trained.stderr
    assert "on 48 of a site's" in (model / "MODEL_CARD.md").read_text()
    measured = notecoder(
        "evaluate coding", mimic=tmp_path, coding_model=model, plot=tmp_path / "r.png"
    )
    assert "| Notes with one    | 12 " in measured.stdout
    assert "flatter" not in measured.stderr
