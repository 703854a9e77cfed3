"""`notecoder serve` and `notecoder code`. tests/api/ and tests/bulk/ have the rest."""

import json
import shutil
import socket
import subprocess
import sys

import pytest

from benchmarks.service import NOTECODER, clean_environment
from notecoder.cli import main
from notecoder.runtime.bundle import DEFAULT_MODELS
from notecoder.settings import Settings


@pytest.fixture
def notecoder(monkeypatch, capsys):
    """Runs a command in this process, and gives its exit status or message, and its output."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["notecoder", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, capsys.readouterr().out

    return run


def failure_of_serve(*flags, **variables):
    command = [NOTECODER, "serve", *map(str, flags)]
    environment = clean_environment({"NOTECODER_PORT": "0"} | variables)
    run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert run.returncode == 1
    assert "Traceback" not in run.stderr
    return run.stderr.splitlines()[-1]


def test_every_setting_but_the_secrets_is_a_flag(notecoder):
    _, usage = notecoder("serve", "--help")
    missing = {name for name in Settings.model_fields if f"--{name.replace('_', '-')}" not in usage}
    assert missing == {"api_keys", "redis_url"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("device", "gpu"),
        ("workers", "0"),
        ("port", "70000"),
        ("deadline", "nan"),
        ("api_keys", " , "),
        ("redis_url", "hunter2@cache:6379"),
    ],
)
def test_a_bad_variable_is_named_and_not_repeated(notecoder, monkeypatch, name, value):
    monkeypatch.setenv(f"NOTECODER_{name.upper()}", value)
    message, _ = notecoder("serve")
    assert message.startswith(f"Error: Bad setting. {name}: ")
    assert value not in message


@pytest.mark.parametrize("workers", [1, 2])
def test_serve_stops_when_it_does_not_get_the_gpu_asked_for(workers):
    message = failure_of_serve("--device", "cuda", "--workers", workers, CUDA_VISIBLE_DEVICES="")
    assert message.startswith("Error: CUDA cannot be used: ")
    assert "NVIDIA driver" in message


def test_serve_stops_on_a_damaged_bundle_and_a_flag_beats_its_variable(tmp_path):
    bundle = shutil.copytree(DEFAULT_MODELS / "coding", tmp_path / "coding")
    (bundle / "note_scorer.onnx").write_bytes(b"cut short")
    message = failure_of_serve("--coding-model", bundle, NOTECODER_CODING_MODEL="nowhere")
    assert "note_scorer.onnx is damaged" in message


def test_serve_says_when_its_port_is_taken():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in failure_of_serve("--port", taken.getsockname()[1])


def test_code_writes_a_line_for_each_note_and_fails_if_any_did(notecoder, tmp_path):
    notes = {
        "a.txt": b"DIAGNOSIS: Gout.",
        "blank.txt": b" \n",
        "long.txt": b"x" * 200_001,
        "ward/b.TXT": "DIAGNOSIS: Gout.".encode("utf-16"),
        "ward/c.txt": "The patient’s diagnosis is gout.".encode("cp1252"),
        "scan.doc": b"Gout",
    }
    (tmp_path / "ward").mkdir()
    for name, content in notes.items():
        (tmp_path / name).write_bytes(content)
    message, output = notecoder("code", tmp_path, tmp_path / "scan.doc", tmp_path / "gone.txt")
    lines = [json.loads(line) for line in output.splitlines()]
    assert [line["id"] for line in lines] == [str(tmp_path / n) for n in [*notes, "gone.txt"]]
    coded = [line["frequent"][0] for line in lines if "error" not in line]
    assert [(code["code"], bool(code["evidence"])) for code in coded] == [("274.9", True)] * 3
    errors = [line["error"] for line in lines if "error" in line]
    for error, cause in zip(errors, ["blank", "200,000", ".doc", "No such file"], strict=True):
        assert cause in error
    assert "4 of 7 notes" in message


def test_code_takes_its_options_and_never_overwrites(notecoder, tmp_path):
    note, codes, out = tmp_path / "note.txt", tmp_path / "codes.csv", tmp_path / "out.jsonl"
    note.write_text("DIAGNOSIS: Infection by Oropouche virus.")
    codes.write_text("code,title,parent\n079.84,Oropouche virus infection,079.8\n")
    options = ["--extra-codes", codes, "--no-evidence", "--setting", "outpatient", "--top-k", 1]
    assert notecoder("code", note, "--out", out, "--device", "cpu", *options) == (0, "")
    coded = json.loads(written := out.read_text())
    assert [code["code"] for code in coded["few_zero_shot"]] == ["079.84"]
    assert coded["setting"] == "outpatient"
    assert "by Oropouche" not in written
    assert "File exists" in notecoder("code", note, "--out", out)[0]
    assert out.read_text() == written


def test_code_says_when_a_folder_holds_no_notes(notecoder, tmp_path):
    assert "no .txt files" in notecoder("code", tmp_path)[0]
