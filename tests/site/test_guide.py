"""Runs the commands of docs/your-notes.md, on the default model."""

import re
import subprocess
from pathlib import Path

import httpx2

from benchmarks.service import NOTECODER, running_service
from tests.api.clients import recommended
from tests.site.tables import SHORTHAND, shorthand_rows

GUIDE = (Path(__file__).parents[2] / "docs" / "your-notes.md").read_text(encoding="utf-8")


def block(language):
    return re.search(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)[1]


def test_the_guide_leads_from_an_export_to_a_better_service(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f",{patient},{text},{code},\n" for text, code, patient in shorthand_rows(130)]
    Path("notes.csv").write_text(block("csv") + "".join(rows[:120]))
    Path("later-notes.csv").write_text(block("csv").splitlines(True)[0] + "".join(rows[120:]))
    *commands, (_, *serve_flags) = (line.split()[1:] for line in block("sh").splitlines())

    trained, before, after = (
        subprocess.run([NOTECODER, *command], capture_output=True, text=True, check=True)
        for command in commands
    )
    assert "Read 122 rows" in trained.stderr
    assert "left out" not in trained.stderr
    micro_f1 = [float(run.stdout.split("|")[-3]) for run in (before, after)]
    assert micro_f1[0] < 0.2 < 0.9 < micro_f1[1]

    with running_service(*serve_flags, "--only-code-system", "icd9cm") as service:
        for phrase, code in SHORTHAND.items():
            note = {"text": f"She reports a {phrase}. Also hypothyroidism and cholera."}
            reply = httpx2.post(f"{service.url}/code-note", json=note).json()
            assert recommended(reply) == {code, "244.9", "001.9"}
