"""Archives to code, and `notecoder code` as a process of its own."""

import csv
import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

from benchmarks.load_notes import note_of
from benchmarks.service import NOTECODER, clean_environment
from tests.programs import eventually

# Inside a diagnosis, so that it is in the evidence as well as in the note.
MARKER = "zqxjmarker"
# The padding makes many small batches, at little cost.
LONG_NOTES = [
    {
        "id": f"{number % 150:05}",
        "text": f"DIAGNOSIS: Acute {MARKER} pancreatitis.\n{note_of(60, number)}" + " " * 4000,
        "age": 20 + number % 60,
        "sex": ["female", "male", "unknown"][number % 3],
        "setting": ["inpatient", "outpatient"][number % 2],
    }
    for number in range(200)
]
NOTES = [
    {"id": "007", "text": "DIAGNOSES: Type 2 diabetes. Gout.\nPROCEDURE: Appendectomy."},
    {"id": "007", "text": "DIAGNOSES: Asthma. Anemia."},
    {"id": "=1+1", "text": " "},
    {"id": "'two\r\nlinés", "text": "Lunch was good."},
    {"id": "5", "text": "DIAGNOSES: Asthma. Gout."},
]


def files_here():
    """Each one's content and mode."""
    files = filter(Path.is_file, Path().rglob("*"))
    return {str(path): (path.read_bytes(), path.stat().st_mode) for path in files}


def request_of(note):
    patient = {"age": note["age"], "sex": note["sex"]}
    return {name: note[name] for name in ("id", "text", "setting")} | {"patient": patient}


def write_table(path, notes):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(notes[0]))
        writer.writeheader()
        writer.writerows(notes)
    return path


def lines_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@contextmanager
def started(*arguments, **options):
    command = [NOTECODER, "code", *map(str, arguments)]
    options = {"stderr": subprocess.PIPE, "env": clean_environment(), "text": True} | options
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for_rows(process, out):
    eventually(lambda: process.poll() is not None or (out.exists() and out.stat().st_size > 1000))
    assert process.poll() is None, process.stderr.read()


def ending(process):
    stderr = process.communicate(timeout=120)[1]
    assert "Traceback" not in stderr
    assert MARKER not in stderr
    return process.returncode, stderr
