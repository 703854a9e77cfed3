"""The service under load, over HTTP on loopback: python -m benchmarks.load [PART...]

Memory is read from /proc, so it needs Linux.
"""

import argparse
import json
import logging
import os
import random
import re
import signal
import socket
import string
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.load_clients import Call, Caller, call_of, crowd
from benchmarks.load_notes import note_of
from benchmarks.service import RunningService, running_service
from notecoder.code_systems.registry import load_coder
from notecoder.documents.document import LONGEST_NOTE
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
from notecoder.runtime.cache import VectorCache

_CLIENTS = 64
_SHAPES: dict[str, Callable[[str], str]] = {
    "as written": lambda text: text,
    "no line breaks": lambda text: text.replace("\n", " "),
    "no spaces": lambda text: re.sub(r"\s", "", text),
    "only letters": lambda text: re.sub(r"[^a-zA-Z]", "", text),
    "words and commas": lambda text: re.sub(r"[^a-zA-Z]+", ",", text),
}


def megabytes(service: RunningService, field: str = "VmRSS") -> list[int]:
    """For each worker. VmHWM is the most that it has ever held."""
    statuses = (Path(f"/proc/{pid}/status").read_text() for pid in service.worker_pids)
    return [int(re.findall(rf"{field}:\s+(\d+)", status)[0]) // 1024 for status in statuses]


def start(options: argparse.Namespace) -> None:
    """Start-up, and what a dead Redis adds to it"""
    started = time.perf_counter()
    with running_service() as service:
        print(f"ready in {time.perf_counter() - started:.1f} s, {megabytes(service)[0]} MB")
        os.kill(service.worker_pids[0], signal.SIGKILL)
        started = time.perf_counter()
        service.wait_for("worker_ready", times=2)
        print(f"a killed worker is replaced in {time.perf_counter() - started:.1f} s")
    logging.getLogger("notecoder").setLevel(logging.ERROR)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        cache = VectorCache(f"redis://127.0.0.1:{port.getsockname()[1]}", lambda outcome: None)
        for state in ("down", "silent"):
            started = time.perf_counter()
            cache.get_or_compute("key", lambda: np.zeros((1, 1), np.float32))
            print(f"Redis {state} adds {time.perf_counter() - started:.2f} s")
            port.listen()


def overhead(options: argparse.Namespace) -> None:
    """What HTTP adds to a call in the same process (medians, the client's time included)"""
    coder = load_coder(Bundle.open(DEFAULT_MODELS / "coding", "coding"), Backend())
    with running_service("--device", "cpu") as service:
        caller = Caller(service.url)
        for words in (10, 400):
            text, over_http, direct = note_of(words), [], []
            for _ in range(options.repeats * 40):
                over_http.append(caller.seconds(call_of(text)) * 1000)
                started = time.perf_counter()
                coder.code(text)
                direct.append((time.perf_counter() - started) * 1000)
            whole, work = median(over_http), median(direct)
            print(f"{words} words: {whole:.2f} ms - {work:.2f} ms = {whole - work:.2f} ms")


def length(options: argparse.Namespace) -> None:
    """Ten times the note (medians at 2,000, 20,000 and 200,000 characters)"""
    with running_service() as service:
        caller, idle = Caller(service.url), megabytes(service)[0]
        for shape, reshape in _SHAPES.items():
            texts = [reshape(note_of(60_000, seed)) for seed in range(options.repeats)]
            small, middle, large = (
                median(caller.seconds(call_of(text[:size])) for text in texts) * 1000
                for size in (LONGEST_NOTE // 100, LONGEST_NOTE // 10, LONGEST_NOTE)
            )
            print(
                f"{shape}: {small:.1f} ms, {middle:.1f} ms ({middle / small:.1f} times), "
                f"{large:.1f} ms ({large / middle:.1f} times)"
            )
        ending = "\n\nDISCHARGE DIAGNOSIS: Fabry disease."
        text = note_of(60_000)[: LONGEST_NOTE - len(ending)] + ending
        coded = json.loads(caller.post(call_of(text)))
        codes = coded["frequent"] + coded["few_zero_shot"]
        last = max(span["end"] for code in codes for span in code["evidence"])
        print(f"the last evidence ends at character {last:,} of {len(text):,}")
        print(f"the worker held {idle} MB idle, and at most {megabytes(service, 'VmHWM')[0]} MB")


def _varied_calls(count: int) -> list[Call]:
    """No two are alike, and each has a word never seen before, so that any cache would grow."""
    chance, calls = random.Random(0), []
    for number in range(count):
        new_word = "".join(chance.choices(string.ascii_lowercase, k=9))
        if number % 10:
            calls.append(call_of(f"{note_of(chance.randint(20, 300), number)} {new_word}"))
        else:
            thought = f"I always get it wrong, and {new_word} must hate me."
            calls.append(call_of(thought, "/classify-thought-record"))
    return calls


def memory(options: argparse.Namespace) -> None:
    """64 clients, notes of 20 to 300 words, and every tenth request a thought"""
    calls, step = _varied_calls(options.requests), -(-options.requests // 5)
    with running_service("--workers", str(options.workers)) as service:
        print(f"at the start: workers hold {megabytes(service)} MB")
        for first in range(0, len(calls), step):
            outcome = crowd(service.url, calls[first : first + step], _CLIENTS)
            print(f"after {first + step:,}: workers hold {megabytes(service)} MB; {outcome}")


def overload(options: argparse.Namespace) -> None:
    """64 clients and 400-word notes, with the default queue and with one too small for them"""
    calls = [call_of(note_of(400, seed)) for seed in range(options.requests // 10)]
    for name, flags in {"default": [], "8 places": ["--queue-size", "8"]}.items():
        with running_service("--workers", str(options.workers), *flags) as service:
            print(f"{name}: {crowd(service.url, calls, _CLIENTS)}")


def main() -> None:
    parts = {part.__name__: part for part in (start, overhead, length, memory, overload)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"Any of {', '.join(parts)}. Default: all.")
    parser.add_argument("--requests", type=int, default=10_000)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"no such part: {', '.join(unknown)}")
    for name in options.parts or parts:
        print(f"\n{parts[name].__doc__}")
        parts[name](options)


if __name__ == "__main__":
    main()
