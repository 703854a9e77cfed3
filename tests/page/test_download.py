import csv
import re
import subprocess
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.service import NOTECODER, clean_environment
from notecoder.code_systems.registry import load_knowledge
from notecoder.errors import UserError
from notecoder.runtime.bundle import Bundle
from notecoder.settings import DEFAULT_MODELS
from notecoder.tables.reading import read_table
from notecoder.training.site.notes import read_coded_table
from tests.page.coder import NOTE
from tests.programs import eventually

COLUMNS = ["id", "patient_id", "setting", "text", "diagnoses", "procedures"]


@cache
def knowledge_in(folder):
    return load_knowledge(Bundle.open(folder, "coding"))


def review_two_notes(coder, page):
    page.get_by_label("Note ID").fill("stay-1")
    page.get_by_label("Patient ID").fill("p-1")
    coder.code()
    for name in ("Accept 428.0", "Accept 272.7", "Accept 34.91", "Put 272.7 1st"):
        coder.button(name).click()
    coder.press("Shift+R", "n")
    page.get_by_label("Note ID").fill("stay-1")
    page.get_by_label("Setting").select_option("outpatient")
    coder.code('- Café visit 😀, "unwell"; see below\nSepticemia.')
    coder.pick("/", "038.9", "038.9")
    coder.press("Shift+R")


def test_the_download_holds_each_finished_note_and_no_example(coder, page, tmp_path):
    review_two_notes(coder, page)
    coder.press("n")
    page.get_by_label("Note ID").fill("tap")
    page.get_by_label("Setting").select_option("inpatient")
    coder.code("Thoracentesis.")
    coder.pick("/", "34.91", "34.91")
    coder.press("Shift+R", "n")
    coder.button("Clinic visit").click()
    expect(coder.note).to_be_visible()
    coder.press("Shift+A", "n")
    coder.code()
    coder.button("Accept 428.0").click()
    rows = read_table(coder.download(tmp_path), COLUMNS)
    second = '\'- Café visit 😀, "unwell"; see below\nSepticemia.'
    assert [[row.cells[column] for column in COLUMNS] for row in rows] == [
        ["stay-1", "p-1", "inpatient", NOTE, "272.7; 428.0; ", "34.91; "],
        ["stay-1 (2)", "", "outpatient", second, "038.9; ", ""],
        ["tap", "", "inpatient", "Thoracentesis.", "", "34.91; "],
    ]
    expect(coder.status).to_contain_text("Left out 1 unfinished note. Left out 1 example.")


def test_the_download_trains(coder, page, tmp_path):
    review_two_notes(coder, page)
    coder.press("n")
    coder.code("Cystoscopy.")
    coder.pick("/", "57.32", "57.32")
    coder.press("Shift+R")
    notes, out = coder.download(tmp_path), tmp_path / "site"
    flags = ["--notes", notes, "--init", "default", "--out", out, "--epochs", "1"]
    command = [NOTECODER, "train", "coding", *flags]
    trained = subprocess.run(command, capture_output=True, text=True, env=clean_environment())
    assert trained.returncode == 0, trained.stderr

    def counts(folder):
        labels = knowledge_in(folder).labels
        return dict(zip(labels.codes, labels.counts, strict=True))

    before, after = counts(DEFAULT_MODELS / "coding"), counts(out)
    risen = {code for code in after if after[code] > before[code]}
    assert risen == {"272.7", "428.0", "34.91", "038.9", "57.32"}


def test_each_code_system_gets_a_file_that_only_its_own_model_learns_from(coder, page, tmp_path):
    coder.code("Gout.")
    coder.press("Shift+A", "n")
    coder.in_icd10()
    page.get_by_label("Note ID").fill("stay-2")
    coder.choose("Several files are", "stay")
    page.get_by_label("Admitted").fill("2026-03-01")
    coder.drop({"first.txt": b"Pneumonia.", "second.txt": b"Hypokalemia."})
    expect(coder.note).to_be_visible()
    coder.add("J18.9", "E87.6", "Z95.1")
    coder.press("Shift+R")
    coder.button("Put J18.9 1st").click()
    coder.choose("POA of J18.9", "Y")
    coder.choose("POA of E87.6", "N")
    coder.choose("Discharge status", "3")
    expect(coder.final_row("Z95.1").get_by_text("exempt")).to_be_visible()
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    coder.button("Download 2 notes").click()
    eventually(lambda: page.title() and len(downloads) == 2)
    for download in downloads:
        download.save_as(tmp_path / download.suggested_filename)
    old, new = sorted(tmp_path.iterdir())
    assert [row.text("diagnoses") for row in read_table(old, COLUMNS)] == ["274.9; "]
    expected = {
        "text": "Pneumonia.\n\nHypokalemia.",
        "id": "stay-2",
        "code_system": "icd10cm",
        "date": "2026-03-05",
        "admitted": "2026-03-01",
        "poa": "Y; N; exempt",
        "discharge_status": "3",
        "documents": "2",
    }
    (row,) = read_table(new, list(expected))
    assert {column: row.text(column) for column in expected} == expected
    icd9, icd10 = (knowledge_in(DEFAULT_MODELS / name) for name in ("coding", "icd10cm"))
    (stay,) = read_coded_table(new, icd10, "inpatient").notes
    assert stay.codes == ["J18.9", "E87.6", "Z95.1"]
    with pytest.raises(UserError, match="--code-system"):
        read_coded_table(new, icd9, "inpatient").check()


def test_the_first_releases_download_is_still_read():
    table = Path(__file__).parents[1] / "stored" / "reviewed-notes-v1.csv"
    intake = read_coded_table(table, knowledge_in(DEFAULT_MODELS / "coding"), "inpatient")
    assert [note.codes for note in intake.notes] == [["038.9", "250.00", "34.91"], ["274.9"]]


def test_no_cell_is_a_formula_whatever_the_spreadsheet_splits_at(coder, page, tmp_path):
    for start in ("=", "+", "-", "@", " =", "\t="):
        page.get_by_label("Note ID").fill(f"{start}1+1;=2+2")
        page.get_by_label("Patient ID").fill(f"{start}3\t=4")
        coder.code(f'{start}SUM(1,1)\n=5+5;=6","=7\t=8\n\nHe has gout.')
        coder.press("Shift+A", "n")
    path = coder.download(tmp_path)
    assert not re.search(r'[\n;\t]"*=', path.read_text(encoding="utf-8"))
    for separator in ",;\t":
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.reader(file, delimiter=separator))
        assert len(rows) == 7
        assert not [cell for row in rows for cell in row if cell.strip().startswith(tuple("=+-@"))]


def test_work_that_is_not_downloaded_is_marked_and_guarded(coder, page, tmp_path):
    state = page.locator("#review .saved-state")
    assert not coder.is_warned_on_leaving()
    coder.text.fill("Half typed")
    assert coder.is_warned_on_leaving()
    coder.code()
    coder.press("Shift+A")
    expect(state).to_have_text("1 not downloaded")
    coder.download(tmp_path)
    # The page can't tell a saved download from a refused one.
    expect(state).to_have_text("Was the file saved?")
    assert coder.is_warned_on_leaving()
    coder.button("Yes, saved").click()
    expect(state).to_have_text("All downloaded")
    assert not coder.is_warned_on_leaving()
    coder.edit(f"{NOTE} Slept well.")
    assert coder.is_warned_on_leaving()
    coder.press("Shift+R")
    coder.download(tmp_path)
    coder.press("Shift+D")
    assert not coder.is_warned_on_leaving()
    coder.button("Reject 427.31").click()
    assert coder.is_warned_on_leaving()
    coder.press("n")

    remove = page.get_by_role("button", name="Remove note-")
    remove.click()  # Playwright declines the question.
    page.once("dialog", lambda question: question.accept())
    remove.click()
    expect(page.get_by_text("No notes yet")).to_be_visible()
    assert not coder.is_warned_on_leaving()


def test_queued_files_and_rejections_are_guarded_and_an_example_is_not(proxied, proxy):
    proxied.button("Clinic visit").click()
    expect(proxied.note).to_be_visible()
    proxied.press("Shift+A")
    assert not proxied.is_warned_on_leaving()
    proxy.flowing.clear()
    proxied.drop({"a.txt": b"Gout."})
    assert proxied.is_warned_on_leaving()
    proxy.flowing.set()
    expect(proxied.note).to_have_text("Gout.")
    assert proxied.is_warned_on_leaving()
    proxied.press("Shift+R")
    assert proxied.is_warned_on_leaving()
