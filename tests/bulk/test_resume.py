"""--resume gives each note once, and only from the input that the output was begun with."""

import io
import json
import os
import shutil
from pathlib import Path

import pytest

from notecoder.bulk.earlier_output import EarlierOutput
from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
from tests.bulk.archives import NOTES, files_here, lines_of, write_table

STORED = Path(__file__).parents[1] / "stored"
STORED_INPUT = "id,text\n1,Gout.\n2,{}\n3,Anemia.\n"
SECOND_NOTES = {
    "archive-v1.jsonl": "Asthma.",
    "archive-v1.csv": "Asthma. Anemia.",
    "archive-v2.jsonl": "Asthma.",
}


def stored_run(name):
    """Copies it here with its input and one note more, and gives the flags that resume it."""
    for file in (name, f"{name}.resume"):
        shutil.copy(STORED / file, file)
        Path(file).chmod(0o644)
    Path("notes.csv").write_text(STORED_INPUT.format(SECOND_NOTES[name]))
    return ["--out", name, "--resume", "--top-k", 1, "--coding-model", STORED / "coding-v1"]


def test_resume_mends_an_output_that_was_cut_anywhere(code, table, out):
    code(table, "--out", out)
    whole = out.read_bytes()
    line_ends = [at + 1 for at, byte in enumerate(whole) if byte == ord("\n")]
    near_ends = [end + step for end in line_ends for step in (-1, 0, 3)]
    for length in [0, 2, whole.index("é".encode()) + 1, *near_ends]:
        out.write_bytes(whole[:length])
        ended = code(table, "--out", out, "--resume")
        assert out.read_bytes() == whole
        assert "1 of 5 notes" in ended.status  # Whichever run met the blank note.
    assert "This run wrote 0 " in ended.stderr


def test_a_cut_at_any_byte_is_known_for_a_runs_own(code, out):
    notes = [NOTES[2], NOTES[3], NOTES[4] | {"id": 'a"\\\t,é'}]
    code(write_table(Path("t.csv"), notes), "--out", out)
    whole = out.read_bytes()
    for length in range(len(whole)):
        earlier = EarlierOutput(io.BytesIO(whole[:length]), as_csv=out.suffix == ".csv")
        written = list(earlier.notes())
        assert whole.startswith(whole[:length] + earlier.missing)
        assert not earlier.unfinished or earlier.stops_inside(notes[len(written)]["id"])


def test_resume_starts_an_output_and_adds_rows_that_are_new(code, table):
    write_table(Path("first.csv"), NOTES[:2])
    assert code("first.csv", "--out", "out.csv", "--resume").status == 0
    assert "This run wrote 3 " in code(table, "--out", "out.csv", "--resume").stderr


def test_resume_refuses_other_input_or_options_and_changes_nothing(code, refusal, table, out):
    code(table, "--out", out)
    Path("codes.csv").write_text("code,title,parent\n079.84,Oropouche virus infection,079.8\n")
    edited = [NOTES[0] | {"text": "Gout."}, *NOTES[1:]]
    for notes, flags, cause in [
        (NOTES, ["--top-k", 3], "another --top-k"),
        (NOTES, ["--setting", "outpatient"], "another --setting"),
        (NOTES, ["--setting", "inpatient"], "another use of --setting"),
        (NOTES, ["--no-evidence"], "--evidence"),
        (NOTES, ["--extra-codes", "codes.csv"], "another --extra-codes"),
        (NOTES[::-1], [], "its note 1 is not the input's"),
        (NOTES[:3], [], "its note 4 is not the input's"),
        (edited, [], "have changed in the input"),
    ]:
        write_table(Path(table), notes)
        assert cause in refusal(table, "--out", out, "--resume", *flags)


def test_resume_notices_an_edited_file_in_a_folder(code):
    Path("in").mkdir()
    Path("in/a.txt").write_text("Gout.")
    code("in", "--out", "out.jsonl")
    Path("in/a.txt").write_text("COPD.")
    assert "have changed" in code("in", "--out", "out.jsonl", "--resume").status


def test_without_its_resume_file_an_output_is_checked_by_its_ids_and_model(code, table, out):
    code(table, "--out", out)
    whole = out.read_bytes()
    Path(f"{out}.resume").unlink()
    version = Bundle.open(DEFAULT_MODELS / "coding", "coding").manifest.version
    out.write_bytes(whole.replace(version.encode(), b"older"))
    assert "another model" in code(table, "--out", out, "--resume").status
    out.write_bytes(whole[:-50])
    assert "checked by id alone: 4." in code(table, "--out", out, "--resume").stderr
    assert out.read_bytes() == whole


def test_a_changed_note_is_noticed_however_much_was_cut_after_it(code, refusal, table, out):
    code(table, "--out", out)
    lines = out.read_bytes().splitlines(keepends=True)
    write_table(Path(table), [NOTES[0] | {"text": "Gout."}, *NOTES[1:]])
    for kept in range(4 if out.suffix == ".csv" else 1, len(lines)):
        out.write_bytes(b"".join(lines[:kept]))
        assert "changed in the input, first its note 1" in refusal(table, "--out", out, "--resume")


def test_a_note_that_was_cut_and_then_mended_is_coded_as_it_now_is(code, out):
    table = write_table(Path("t.csv"), NOTES[:3])
    code(table, "--out", out)
    out.write_bytes(b"".join(out.read_bytes().splitlines(keepends=True)[:-1]))
    write_table(table, [*NOTES[:2], NOTES[2] | {"text": "Gout."}])
    assert code(table, "--out", out, "--resume").status == 0
    code(table, "--out", fresh := Path(f"fresh{out.suffix}"))
    assert out.read_bytes() == fresh.read_bytes()


@pytest.mark.parametrize("change", [{"patient": {"age": 3}}, {"top_k": 2}])
def test_a_change_to_a_rows_options_is_noticed(code, refusal, change):
    Path("t.jsonl").write_text(json.dumps(NOTES[0]))
    code("t.jsonl", "--out", "out.jsonl")
    Path("t.jsonl").write_text(json.dumps(NOTES[0] | change))
    assert "have changed" in refusal("t.jsonl", "--out", "out.jsonl", "--resume")


def test_a_change_to_what_a_pipe_gives_is_noticed(code):
    def piped(text):
        reading, writing = os.pipe()
        os.write(writing, text)
        os.close(writing)
        Path("pipe").unlink(missing_ok=True)
        Path("pipe").symlink_to(f"/dev/fd/{reading}")
        status = code("pipe", "--out", "out.jsonl", "--resume").status
        os.close(reading)
        return status

    assert [piped(b"Gout."), piped(b"Gout.")] == [0, 0]
    assert "have changed" in piped(b"COPD.")


def test_a_link_to_an_output_finds_its_resume_file(code, refusal, table):
    code(table, "--out", "out.jsonl")
    Path("link.jsonl").symlink_to("out.jsonl")
    assert "another --top-k" in refusal(table, "--out", "link.jsonl", "--resume", "--top-k", 2)


def test_a_resume_file_that_was_cut_in_a_line_still_serves(code, table, out):
    code(table, "--out", out)
    whole = files_here()
    out.write_bytes(out.read_bytes().rpartition(b'"5",1' if out.suffix == ".csv" else b'{"id"')[0])
    os.truncate(f"{out}.resume", Path(f"{out}.resume").stat().st_size - 10)
    code(table, "--out", out, "--resume")
    assert files_here() == whole


def test_a_resume_file_holds_only_options_and_digests(code):
    code(write_table(Path("t.csv"), [{"id": "MRN-17", "text": "Gout."}]), "--out", "out.csv")
    header, digests = Path("out.csv.resume").read_text().splitlines()
    assert json.loads(header).keys() == {"format_version", "made_with"}
    assert json.loads(header)["format_version"] == 2
    assert len(bytes.fromhex(digests)) == 16
    assert "MRN" not in header
    assert "Gout" not in header


@pytest.mark.parametrize("cut", [0, 1, 20, 100])
@pytest.mark.parametrize("name", SECOND_NOTES)
def test_a_stored_run_resumes_unless_its_input_changed(code, refusal, name, cut):
    flags, out = stored_run(name), Path(name)
    earlier = out.read_bytes()
    out.write_bytes(earlier[: len(earlier) - cut])
    notes = Path("notes.csv").read_text()
    Path("changed.csv").write_text(notes.replace("Gout", "COPD"))
    assert "have changed" in refusal("changed.csv", *flags)
    assert "holds 3 notes: 3 coded" in code("notes.csv", *flags).stderr
    assert out.read_bytes().count(b"\n") == earlier.count(b"\n") + 1
    untouched = earlier if cut <= 1 else b"".join(earlier.splitlines(keepends=True)[:-2])
    assert out.read_bytes().startswith(untouched)
    assert {files_here()[file][1] & 0o777 for file in (name, f"{name}.resume")} == {0o600}
    assert "This run wrote 0 " in code("notes.csv", *flags).stderr
    assert "first its note 1" in refusal("changed.csv", *flags)


def test_a_format_1_run_that_ignored_patient_resumes_and_says_so(code):
    flags = stored_run("archive-v1.jsonl")
    texts = enumerate(["Gout.", "Asthma.", "Anemia."], 1)
    rows = (json.dumps({"id": id, "text": text, "patient": {"age": 8}}) for id, text in texts)
    Path("t.jsonl").write_text("\n".join(rows))
    assert "without their 'patient' or 'top_k': 2." in code("t.jsonl", *flags).stderr
    assert [row["patient"]["age"] for row in lines_of(Path(flags[1]))] == [None, None, 8]
