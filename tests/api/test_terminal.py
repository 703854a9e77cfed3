"""On a terminal the log is plain words. test_leaks.py holds it to JSON lines elsewhere."""

import os
import re
import subprocess

import pytest

from benchmarks.service import NOTECODER, clean_environment
from tests.api.clients import client_of

pty = pytest.importorskip("pty")


def test_on_a_terminal_it_says_that_it_is_ready_and_where():
    screen, terminal = pty.openpty()
    command = [NOTECODER, "serve", "--port", "0", "--only-code-system", "icd9cm"]
    with (
        subprocess.Popen(command, stderr=terminal, env=clean_environment()) as process,
        os.fdopen(screen) as lines,
    ):
        os.close(terminal)
        try:
            shown = ""
            while not (ready := re.search(r"^notecoder is ready at (\S+) ", shown, re.MULTILINE)):
                shown += lines.readline()
            with client_of(ready[1]) as client:
                assert client.get("/codes/401.9").status_code == 200
            assert "{" not in shown
            assert lines.readline().startswith("Replied. 200 /codes/{code} ")
        finally:
            process.terminate()
