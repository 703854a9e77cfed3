"""An archive's code systems and dates."""

import datetime
import json
from pathlib import Path

import pytest

from notecoder.bulk.row_dates import read_date
from notecoder.bulk.workers import coding
from notecoder.errors import UserError
from notecoder.runtime.bundle import DEFAULT_MODELS
from tests.bulk.archives import csv_rows, lines_of, write_table

TEXT = "DIAGNOSIS: Dilated cardiomyopathy."
ICD10 = ("--code-system", "icd10cm")


@pytest.fixture(autouse=True)
def both_systems(code, monkeypatch):
    monkeypatch.delenv("NOTECODER_ONLY_CODE_SYSTEM")


def table_of(*rows):
    notes = [
        {"id": number, "text": TEXT, "code_system": system, "date": date}
        for number, (system, date) in enumerate(rows)
    ]
    return write_table(Path("notes.csv"), notes)


@pytest.mark.parametrize(
    "written",
    """2026-03-14|2026-03-14T23:30:00-05:00|2026-03-14 00:00:00.000|20260314|20260314.0|2026/3/14
    |3/14/2026|3/14/26 9:05 PM|14.03.2026|14-Mar-26|14MAR2026:00:00:00|March 14, 2026""".split("|"),
)
def test_a_date_is_read_as_exports_write_it(written):
    assert read_date(written, None) == datetime.date(2026, 3, 14)


def test_a_date_is_never_guessed():
    with pytest.raises(UserError, match="--date-order"):
        read_date("03/04/2026", None)
    assert [read_date("03/04/2026", order).month for order in ("mdy", "dmy")] == [3, 4]
    for written in ("14/03/2026", "46095", "2026-02-30", "2026-03", "9999-12-31"):
        with pytest.raises(UserError, match="YYYY-MM-DD"):
            read_date(written, "mdy")


def test_each_row_has_its_own_system_and_date_and_the_flags_fill_in(code):
    table = table_of(
        ("", ""), ("ICD-10-CM", "2026-10-01"), ("9", ""), ("", "2015-09-30"), ("x", "")
    )
    *coded, early, unknown = code(table, *ICD10, "--date", "2020-01-01").rows
    assert [(row["sequence"]["principal"], row["code_system"], row["date"]) for row in coded] == [
        ("I42.0", "icd10cm", "2020-01-01"),
        ("I42.00", "icd10cm", "2026-10-01"),
        ("425.4", "icd9cm", "2020-01-01"),
    ]
    assert "row 5: date: " in early["error"]
    assert "'code_system' must be icd" in unknown["error"]


def test_an_unreadable_date_costs_only_an_icd10_row(code):
    ended = code(table_of(("icd9cm", "last spring"), ("icd10cm", "last spring")))
    assert ["error" in row for row in ended.rows] == [False, True]
    assert "'date' was not understood, and is not the one echoed: 1." in ended.stderr


@pytest.mark.parametrize("system", ["icd9cm", "icd10cm"])
def test_only_the_system_that_is_needed_is_loaded(code, monkeypatch, system):
    loaded, load = [], coding.load_until_exit

    def noting(model, worker):
        loaded.append(model.coding.bundle.coding.code_system)
        return load(model, worker)

    monkeypatch.setattr(coding, "load_until_exit", noting)
    assert not code(table_of((system, ""), (system, ""))).status
    assert loaded == [system]


def test_csv_has_the_two_columns_only_when_asked_and_keeps_those_it_began_with(code, table):
    code(table, "--out", "plain.csv")
    plain = Path("plain.csv").read_bytes()
    assert list(csv_rows(Path("plain.csv"))[0])[-1] == "model"
    Path("plain.csv").write_bytes(plain[:-20])
    code(table, "--out", "plain.csv", "--resume", "--code-system", "icd9cm")
    assert Path("plain.csv").read_bytes() == plain

    mixed, out = table_of(("icd9cm", "2020-01-01"), ("icd10cm", "2020-01-02")), Path("mixed.csv")
    code(mixed, "--out", out)
    echoed = [(row["code_system"], row["date"].lstrip("'")) for row in csv_rows(out)]
    assert echoed == [("icd9cm", "2020-01-01"), ("icd10cm", "2020-01-02")]
    whole = out.read_bytes()
    for length in (30, whole.index(b"code_system") + 2, *range(len(whole) - 28, len(whole), 9)):
        out.write_bytes(whole[:length])
        code(mixed, "--out", out, "--resume")
        assert out.read_bytes() == whole


def test_a_run_resumed_on_a_later_day_keeps_its_default_date(code):
    flags, record = [*ICD10, "--out", "out.jsonl", "--resume"], Path("out.jsonl.resume")
    code(table_of(("", "")), *flags)
    record.write_text(record.read_text().replace(str(datetime.date.today()), "2026-09-30"))
    ended = code(table_of(("", ""), ("", "")), *flags)
    assert "as of 2026-09-30, when the output was begun" in ended.stderr
    last = lines_of(Path("out.jsonl"))[-1]
    assert (last["date"], last["sequence"]["principal"]) == ("2026-09-30", "I42.0")


def test_resume_refuses_another_system_or_date(code, refusal):
    flags = ["--out", "out.jsonl", "--resume"]
    code(table := table_of(("icd10cm", "2020-01-01")), *flags)
    assert "--code-system" in refusal(table, *flags, *ICD10)
    assert "--date" in refusal(table, *flags, "--date", "2020-01-01")
    assert "have changed" in refusal(table_of(("icd10cm", "2020-01-02")), *flags)
    assert "another model" in refusal(table_of(("icd9cm", "2020-01-01")), *flags)


def test_an_icd9_run_from_before_the_date_column_was_read_resumes(code):
    flags, record = ["--out", "out.jsonl", "--resume"], Path("out.jsonl.resume")
    code(table_of(("", "")), *flags)
    header, fingerprints = record.read_text().split("\n", 1)
    stored = json.loads(header)
    for later in ("--code-system", "--date", "default date"):
        del stored["made_with"][later]
    record.write_text(f"{json.dumps(stored)}\n{fingerprints}")
    assert not code(table_of(("", "2012-01-01"), ("", "2012-01-02")), *flags).status


def test_a_bundle_that_no_note_would_use_is_refused(refusal, table):
    assert "Add --code-system icd10cm" in refusal(
        table, "--coding-model", DEFAULT_MODELS / "icd10cm"
    )


def test_a_rows_discharge_status_reaches_the_grouper(code):
    note = {"text": "DIAGNOSIS: Acute STEMI.", "age": 70, "sex": "M", "date": "2026-03-01"}
    rows = [{"id": status, **note, "discharge_status": status} for status in ("01", "20")]
    home, died = code(write_table(Path("notes.csv"), rows), *ICD10).rows
    assert "ALIVE" in home["impact"]["drg"]["description"].upper()
    assert "EXPIRED" in died["impact"]["drg"]["description"].upper()
