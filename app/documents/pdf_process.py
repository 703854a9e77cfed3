"""Runs pdf_child.py within limits, so that a crash or a hang costs only its own document."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from notecoder.documents.allowance import Allowance
from notecoder.documents.document import LONGEST_NOTE, DocumentError, TooLarge
from notecoder.runtime.interruption import count_as_work

MOST_PAGES = 500
CPU_SECONDS = 10
MOST_MEMORY = 512_000_000
# Running headers and the spaces that pdfium adds are not part of the note.
_MOST_CHARACTERS = 2 * LONGEST_NOTE
_POLL_SECONDS = 0.02
_PROGRAM = Path(__file__).with_name("pdf_child.py")
_CAUSES: dict[str, tuple[type[DocumentError], str]] = {
    "encrypted": (DocumentError, "It is an encrypted PDF. Send a copy that needs no password."),
    "damaged": (DocumentError, "It is a PDF that is damaged or cut short. Export it again."),
    "xfa": (DocumentError, "It is a PDF with an XFA form. Print it to a plain PDF."),
    "pages": (TooLarge, f"The PDF has over {MOST_PAGES} pages."),
    "characters": (TooLarge, f"The note is over {LONGEST_NOTE:,} characters."),
    "time": (TooLarge, "The PDF takes too long to read."),
    "memory": (TooLarge, "The PDF takes too much memory to read."),
    # pdfium answers a lack of memory by crashing.
    "crash": (DocumentError, "It is a PDF that is damaged, or takes too much memory to read."),
}


def refused(cause: str) -> DocumentError:
    kind, message = _CAUSES[cause]
    return kind(message)


def pdf_contents(data: bytes, allowance: Allowance) -> dict[str, Any]:
    status, output = _run(data, allowance)
    if sys.platform != "win32" and status == -signal.SIGXCPU:
        raise refused("time")
    if status == 1:  # Python's own, as when pypdfium2 is missing. The document is not to blame.
        raise RuntimeError("The PDF reader failed.")
    if status:
        raise refused("crash")
    allowance.spend(output.count(b"["))
    contents: dict[str, Any] = json.loads(output)
    if "refused" in contents:
        raise refused(contents["refused"])
    return contents


def _run(data: bytes, allowance: Allowance) -> tuple[int, bytes]:
    allowance.spend_seconds(0)
    limits = (CPU_SECONDS, MOST_MEMORY, MOST_PAGES, _MOST_CHARACTERS)
    with (
        subprocess.Popen(
            # Without -P, this folder's html.py would stand in for Python's.
            [sys.executable, "-P", _PROGRAM, *map(str, limits)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={k: v for k, v in os.environ.items() if not k.upper().startswith("NOTECODER_")},
            start_new_session=True,  # Or Ctrl-C would pass for a damaged file.
        ) as child,
        ThreadPoolExecutor(1) as pipes,
    ):
        try:
            exchange, counted = pipes.submit(child.communicate, data), time.monotonic()
            while wait([exchange], _POLL_SECONDS).not_done:
                seconds = time.monotonic() - counted
                counted += seconds
                count_as_work(seconds)
                allowance.spend_seconds(seconds)
            return child.returncode, exchange.result()[0]
        finally:
            child.kill()
