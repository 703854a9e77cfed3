"""A site's ICD-10 notes, in a table and in MIMIC-IV's layout."""

import csv
import datetime
import gzip
from dataclasses import replace

import pytest

from notecoder.code_systems.registry import load_knowledge
from notecoder.errors import UserError
from notecoder.training.coding.options import open_bundle
from notecoder.training.site.codes import Fault, read_codes
from notecoder.training.site.knowledge import with_counts
from notecoder.training.site.notes import read_coded_table, read_mimic
from tests.site.tables import write_csv


@pytest.fixture(scope="module")
def icd10():
    return load_knowledge(open_bundle("default", "icd10cm"))


def write_mimic_iv(folder, stays):
    """Each stay is its text, its ICD version, its diagnoses and its procedures."""
    tables = {"note/discharge": [["note_id", "subject_id", "hadm_id", "note_type", "text"]]}
    for name, column in (("diagnoses", 2), ("procedures", 3)):
        tables[f"hosp/{name}_icd"] = [
            ["subject_id", "hadm_id", "seq_num", "icd_code", "icd_version"]
        ] + [
            [number, number, place, code, stay[1]]
            for number, stay in enumerate(stays)
            for place, code in reversed(list(enumerate(stay[column].split(), 9)))
        ]
    tables["note/discharge"] += [[f"{n}-DS-1", n, n, "DS", stay[0]] for n, stay in enumerate(stays)]
    for name, rows in tables.items():
        (path := folder / f"{name}.csv.gz").parent.mkdir(exist_ok=True)
        with gzip.open(path, "wt", newline="") as file:
            csv.writer(file).writerows(rows)


@pytest.mark.parametrize(
    ("written", "kind", "code", "fault"),
    [
        ("s72001a", "diagnosis", "S72.001A", None),
        ("E8881", "diagnosis", "E88.81", None),
        ("C441121", "diagnosis", "C44.1121", None),
        ("C441121", "procedure", "C44.1121", Fault.MISPLACED),
        ("B2111ZZ", "procedure", "B2111ZZ", None),
        ("B2111ZZ", "diagnosis", "B2111ZZ", Fault.MISPLACED),
        ("I50", "diagnosis", "I50", Fault.RETIRED),
        ("V4581", "diagnosis", "V4581", Fault.FOREIGN),
    ],
)
def test_an_undotted_code_is_looked_up(icd10, written, kind, code, fault):
    assert list(read_codes(written, kind, icd10)) == [(code, fault)]


def test_a_note_is_judged_on_a_day_when_its_codes_were_valid(icd10, tmp_path):
    table = write_csv(tmp_path / "notes.csv", [["Cough.", "I10 R05", 1], ["Cough.", "R05.9", 2]])
    dates = [note.date for note in read_coded_table(table, icd10, "inpatient").notes]
    assert dates == [datetime.date(2021, 9, 30), datetime.date.today()]


def test_a_sites_counts_go_to_stems_and_leave_the_dates_and_twins(icd10, tmp_path):
    table = write_csv(tmp_path / "notes.csv", [["Left knee pain.", "M25562", 1]])
    notes = read_coded_table(table, icd10, "inpatient").notes
    tuned = with_counts(icd10, notes, notes, keep=False)
    assert tuned.facts.log_uses.nonzero()[0].tolist() == [icd10.labels.index["M25.569"]]
    assert replace(tuned.labels, counts=icd10.labels.counts) == icd10.labels


def test_mimic_iv_gives_each_system_its_own_stays(icd10, knowledge, tmp_path):
    stays = [("Dr. ___ saw gout.", 9, "2749 V4581", "5123"), ("Gout.", 10, "M109 I10", "0FT44ZZ")]
    write_mimic_iv(tmp_path, stays)
    old, new = (read_mimic(tmp_path, each) for each in (knowledge, icd10))
    assert [(n.text, n.codes) for n in old.notes] == [
        ("Dr.   saw gout.", ["274.9", "V45.81", "51.23"])
    ]
    assert [note.codes for note in new.notes] == [["M10.9", "I10", "0FT44ZZ"]]
    assert "coded in the other system: 1." in "".join(new.report())
    write_mimic_iv(tmp_path, stays[1:])
    with pytest.raises(UserError, match=r"its codes are ICD-10.*--code-system"):
        read_mimic(tmp_path, knowledge).check()


def test_a_bundle_of_the_other_system_is_refused(tiny_bundle):
    with pytest.raises(UserError, match="is a model of icd9cm"):
        open_bundle(str(tiny_bundle.folder), "icd10cm")
