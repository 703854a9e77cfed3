"""Whole runs, on real processes, and what can befall them."""

import os
import pty
import resource
import signal
import subprocess
import weakref
from contextlib import suppress
from functools import partial

import psutil
import pytest

from notecoder.bulk import pipeline, progress
from notecoder.bulk.archive import Archive
from notecoder.bulk.workers import coding
from notecoder.bulk.workers.protocol import WorkerDied
from tests.bulk.archives import MARKER, ending, lines_of, started, wait_for_rows, write_table
from tests.programs import eventually


def workers_of(process):
    children = psutil.Process(process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_one_worker_gives_the_replies_of_the_http_route(code, long_table, replies, monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0.05)
    ended = code(long_table)
    assert ended.rows == replies
    assert MARKER in ended.stdout
    assert "a second, about 0:0" in ended.stderr
    assert not {"\x1b", "\r"} & set(ended.stderr)


def test_so_do_two_workers_though_both_are_killed(long_table, replies, tmp_path):
    with started(long_table, "--workers", 2, "--out", out := tmp_path / "out.jsonl") as process:
        wait_for_rows(process, out)
        first, second = workers_of(process)
        first.kill()
        second.kill()
        assert ending(process)[0] == 0
    assert lines_of(out) == replies


def test_a_kill_leaves_no_worker_and_resume_gives_each_note_once(
    code, long_table, replies, tmp_path
):
    with started(long_table, "--workers", 2, "--out", out := tmp_path / "out.jsonl") as process:
        wait_for_rows(process, out)
        process.send_signal(signal.SIGSTOP)
        assert "Another run is writing" in code(long_table, "--out", out, "--resume").status
        children = psutil.Process(process.pid).children()
        process.kill()
        assert ending(process)[0] == -signal.SIGKILL
    eventually(lambda: all(map(has_ended, children)))
    assert 0 < out.read_bytes().count(b"\n") < len(replies)
    assert code(long_table, "--out", out, "--resume").status == 0
    assert lines_of(out) == replies


def test_ctrl_c_stops_the_workers_and_says_how_to_go_on(long_table, tmp_path):
    # A shell starts a background job with Ctrl-C ignored, and these tests may be one.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    out = tmp_path / "out.csv"
    with started(long_table, "--workers", 2, "--out", out, preexec_fn=heed) as process:
        wait_for_rows(process, out)
        workers = workers_of(process)
        os.killpg(process.pid, signal.SIGINT)
        status, stderr = ending(process)
    assert status == 130
    assert "Add --resume" in stderr
    assert list(map(has_ended, workers)) == [True, True]


def test_a_closed_pipe_ends_the_run_quietly(long_table):
    with started(long_table, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (1, "")


def test_a_full_disk_is_named_and_can_be_resumed(code, long_table, replies, tmp_path):
    fill = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (200_000, 200_000))
    with started(long_table, "--out", out := tmp_path / "out.jsonl", preexec_fn=fill) as process:
        status, stderr = ending(process)
    assert status == 1
    assert f"Cannot write {out}: File too large" in stderr
    assert code(long_table, "--out", out, "--resume").status == 0
    assert lines_of(out) == replies


def test_a_terminal_gets_a_bar_and_the_rows_stay_clean(tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    (note := tmp_path / "note.txt").write_text("Gout.")
    screen, terminal = pty.openpty()
    with started(note, stdout=subprocess.PIPE, stderr=terminal) as process:
        os.close(terminal)
        seen = b""
        with suppress(OSError):
            while more := os.read(screen, 4096):
                seen += more
        os.close(screen)
        assert process.stdout.read().startswith('{"id":')
    assert b"\x1b[" in seen
    assert b"100%: 1 note, 0 failed" in seen


def test_workers_that_cannot_load_say_why_and_leave_no_output(long_table, tmp_path):
    (codes := tmp_path / "codes.csv").write_text("nothing\n")
    flags = ["--workers", 2, "--extra-codes", codes, "--out", tmp_path / "out.csv"]
    with started(long_table, *flags) as process:
        assert "codes.csv: found no header row" in ending(process)[1]
    assert list(tmp_path.iterdir()) == [codes]


class Fragile(coding.ThisProcess):
    def submit(self, notes):
        def die():
            raise WorkerDied

        return die if "fatal" in [note.id for note in notes] else super().submit(notes)


def test_a_note_that_kills_every_worker_costs_only_its_own_row(code, tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "ThisProcess", Fragile)
    notes = [{"id": id, "text": "Gout."} for id in ("a", "fatal", "b")]
    rows = code(write_table(tmp_path / "t.csv", notes)).rows
    assert ["died" in row.get("error", "") for row in rows] == [False, True, False]


@pytest.mark.parametrize("resume", [False, True])
def test_notes_are_not_held_once_they_are_written(code, tmp_path, monkeypatch, resume):
    alive, counts = weakref.WeakValueDictionary(), []
    table = write_table(tmp_path / "t.csv", [{"id": n, "text": ""} for n in range(1000)])
    if resume:
        code(table, "--out", "out.csv")

    def watched(archive, notes=Archive.notes):
        for note in notes(archive):
            alive[note.id] = note
            counts.append(len(alive))
            yield note

    monkeypatch.setattr(Archive, "notes", watched)
    code(table, "--out", "out.csv", "--resume")
    assert len(counts) == 1000
    assert max(counts) < 200
