import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from benchmarks.service import running_service
from notecoder.bulk.workers import coding
from notecoder.cli import main
from tests.api.clients import client_of
from tests.bulk.archives import LONG_NOTES, NOTES, files_here, request_of, write_table
from tests.programs import ONLY_ICD9


@dataclass(frozen=True)
class Ended:
    status: int | str  # The message, where the command failed.
    stdout: str
    stderr: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.stdout.split("\n")[:-1]]

    @property
    def ids(self):
        return [row["id"] for row in self.rows]


@pytest.fixture(scope="session")
def coders():
    return {}


@pytest.fixture
def code(monkeypatch, capsys, tmp_path, coders):
    """Runs `notecoder code` in this process and in tmp_path. Each model is loaded only once."""

    def load(model, worker):
        if (key := str(model.identity())) not in coders:
            coders[key] = coding.load_coder(model)
        return coders[key]

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["notecoder", "code", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Ended(ended.value.code, *capsys.readouterr())

    monkeypatch.setattr(coding, "load_until_exit", load)
    monkeypatch.setenv("NOTECODER_ONLY_CODE_SYSTEM", "icd9cm")
    monkeypatch.chdir(tmp_path)
    return run


@pytest.fixture
def refusal(code):
    """The message of a run that must leave every file as it was."""

    def run(*arguments):
        before = files_here()
        message = code(*arguments).status
        assert files_here() == before
        return message

    return run


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "notes.csv", NOTES).name


@pytest.fixture(params=["out.jsonl", "out.csv"])
def out(request):
    return Path(request.param)


@pytest.fixture(scope="session")
def long_table(tmp_path_factory):
    return write_table(tmp_path_factory.mktemp("archive") / "notes.csv", LONG_NOTES)


@pytest.fixture(scope="session")
def replies():
    """What the HTTP route gives for each row of `long_table`."""
    with running_service(*ONLY_ICD9) as service, client_of(service.url) as client:
        return [client.post("/code-note", json=request_of(note)).json() for note in LONG_NOTES]
