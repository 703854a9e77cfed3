"""No run harms a file that it did not write, or lets others read one that it did."""

import os
import shutil
from pathlib import Path

import pytest

from notecoder.bulk.workers import coding
from tests.bulk.archives import NOTES, files_here, lines_of, write_table

ONE_LINE = '{"id":"007","text":"Gout."}'


@pytest.fixture
def meanwhile(monkeypatch, code):
    """Has something happen while a run loads its model."""

    def arrange(action, load=coding.load_until_exit):
        monkeypatch.setattr(coding, "load_until_exit", lambda *model: [action(), load(*model)][1])

    return arrange


def append(path, data):
    with Path(path).open("ab") as file:
        file.write(data)


@pytest.mark.parametrize("spelling", ["one.jsonl", "in/../one.jsonl", "soft.jsonl", "hard.jsonl"])
def test_an_input_is_never_the_output(refusal, spelling):
    Path("in").mkdir()
    Path("one.jsonl").write_text(ONE_LINE)
    Path("soft.jsonl").symlink_to("one.jsonl")
    Path("hard.jsonl").hardlink_to("one.jsonl")
    for flags in ([], ["--resume"]):
        assert "is also an input" in refusal("one.jsonl", "--out", spelling, *flags)


def test_nor_is_an_input_in_a_folder_or_the_extra_codes(refusal, table):
    Path("in").mkdir()
    for name in ("in/a.jsonl", "in/one.jsonl"):
        Path(name).write_text(ONE_LINE)
    assert "not an output" in refusal("in", "--out", "in/one.jsonl", "--resume")
    Path("codes.csv").touch()
    flags = ["--extra-codes", "codes.csv", "--out", "codes.csv", "--resume"]
    assert "is also an input" in refusal(table, *flags)


def test_a_shell_pattern_may_name_the_output_when_it_is_resumed(code):
    Path("a.txt").write_text("Gout.")
    code("a.txt", "--out", "out.jsonl")
    Path("z.txt").write_text("Gout.")
    assert code(*sorted(Path().iterdir()), "--out", "out.jsonl", "--resume").status == 0
    assert [row["id"] for row in lines_of(Path("out.jsonl"))] == ["a.txt", "z.txt"]


@pytest.mark.parametrize("stale", [False, True])
def test_someone_elses_file_is_not_resumed(code, refusal, table, out, stale):
    if stale:
        code(table, "--out", out)
    for content in [
        "my only copy",
        ONE_LINE,
        ONE_LINE + "\n",
        ONE_LINE[:-3],
        '{"id":7,"name":"minified"}',
        '{"id":"007","error":"mine","text":"Gout."}',
        '{"id":"007","frequent":[1]} and more',
        "\ufeffid,text\r\n007,Gout.",
    ]:
        out.write_text(content, encoding="utf-8")
        assert "not an output of notecoder" in refusal(table, "--out", out, "--resume")


def test_an_output_from_another_run_is_not_resumed_under_a_stale_resume_file(code, refusal, table):
    code(table, "--out", "out.jsonl")
    code(table, "--out", "other.jsonl", "--setting", "outpatient")
    shutil.copy("other.jsonl", "out.jsonl")
    assert "from another run" in refusal(table, "--out", "out.jsonl", "--resume")


@pytest.mark.parametrize("has_resume_file", [True, False])
def test_what_a_user_added_to_an_output_is_kept(code, refusal, table, out, has_resume_file):
    code(write_table(Path("first.csv"), NOTES[:2]), "--out", out)
    whole = out.read_bytes()
    if not has_resume_file:
        Path(f"{out}.resume").unlink()
    for content in [
        whole + b"checked by Ann",
        whole + b"checked by Ann\n",
        whole + b'"checked\nby Ann\n',
        whole + b'{"id":"=1+1","note":"mine"}',
        whole + b'"\'=1+1","mine"',
        whole + b'"9",1,2,"274.9","gout","principal",1,"frequent","","","","","mine"\r\n',
        whole.rstrip() + b" checked",
        whole[:-30] + b"checked\n",
    ]:
        out.write_bytes(content)
        for notes in ("first.csv", table):
            assert "Cannot resume" in refusal(notes, "--out", out, "--resume")


def test_what_a_user_edited_in_an_output_is_kept(code, refusal, table, out):
    code(table, "--out", out)
    whole = out.read_bytes()
    last_edited = b"wheeze".join(whole.rsplit(b"Asthma", 1))
    for content in [
        whole.replace(b"Gout", b"GOUT", 1),
        last_edited,
        last_edited.rstrip(),
        last_edited[:-20],
    ]:
        out.write_bytes(content)
        assert "been edited" in refusal(table, "--out", out, "--resume")


def test_what_is_added_during_a_run_is_kept(code, table, meanwhile):
    meanwhile(lambda: append("out.jsonl", b"mine\n"))
    code(table, "--out", "out.jsonl")
    assert Path("out.jsonl").read_bytes().startswith(b'mine\n{"id"')


def test_a_run_that_fails_removes_only_its_own_files(code, table, meanwhile):
    Path("codes.csv").write_text("code,title,parent\n274.9,Gout,274\n")
    Path("mine").write_text("mine")
    meanwhile(lambda: Path("mine").replace("out.jsonl"))
    assert "already a" in code(table, "--out", "out.jsonl", "--extra-codes", "codes.csv").status
    assert files_here().keys() == {table, "codes.csv", "out.jsonl"}


@pytest.mark.parametrize("flags", [[], ["--resume"]])
def test_someone_elses_resume_file_is_kept(code, refusal, table, flags):
    code(table, "--out", "other.csv")
    ours, beside = Path("other.csv.resume").read_text(), Path("out.csv.resume")
    for content in ["Ann's CV", "", "{}", '{"format_version": 1}', ours + "mine\n", ours + "mine"]:
        beside.write_text(content)
        assert "is not notecoder's" in refusal(table, "--out", "out.csv", *flags)
    beside.write_text('{"format_version": 3}')
    assert "newer notecoder" in refusal(table, "--out", "out.csv", *flags)
    for target in ("other.csv.resume", "gone"):
        beside.unlink()
        beside.symlink_to(target)
        assert "is not notecoder's" in refusal(table, "--out", "out.csv", *flags)


def test_the_resume_file_of_a_deleted_output_is_replaced(code, table):
    code(table, "--out", "out.csv", "--no-evidence")
    Path("out.csv").unlink()
    assert "1 of 5" in code(table, "--out", "out.csv").status
    assert "This run wrote 0 " in code(table, "--out", "out.csv", "--resume").stderr


def test_a_resume_file_beside_a_table_does_not_hide_it(code):
    Path("in").mkdir()
    Path("in/one.jsonl").write_text(ONE_LINE)
    Path("in/one.jsonl.resume").write_text("mine")
    assert code("in").ids == ["007"]


def test_files_are_private_from_the_start(code, table, out, meanwhile):
    seen = {}
    meanwhile(lambda: seen.update(files_here()))
    before = os.umask(0)
    try:
        code(table, "--out", out)
    finally:
        os.umask(before)
    for files in (seen, files_here()):
        modes = {name: mode & 0o777 for name, (_, mode) in files.items() if name != table}
        assert modes == {str(out): 0o600, f"{out}.resume": 0o600}
