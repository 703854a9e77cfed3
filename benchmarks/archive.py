"""`notecoder code` on a CSV and on one ten times as long: python -m benchmarks.archive

It needs two idle cores, and reads memory from /proc, so Linux.
"""

import argparse
import csv
import filecmp
import math
import random
import re
import string
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.load_notes import note_of
from benchmarks.service import NOTECODER, clean_environment

_MOST_GROWTH, _LEAST_SPEED_UP = 0.10, 1.7
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_SECONDS_BETWEEN_LOOKS = 0.25


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float  # The peaks of all its processes, summed.


def write_table(path: Path, notes: int, words: int) -> None:
    """Each note has words of its own, as real ones do, so that a growing cache would show."""
    chance = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["id", "text"])
        for number in range(notes):
            name = " ".join("".join(chance.choices(string.ascii_lowercase, k=8)) for _ in range(2))
            table.writerow([f"{number:08}", f"{name.title()}\n{note_of(words - 2, number)}"])


def measure(table: Path, out: Path, *flags: str) -> Run:
    command = [str(NOTECODER), "code", str(table), "--out", str(out), "--device", "cpu", *flags]
    peaks: dict[int, int] = {}
    started = time.perf_counter()
    with subprocess.Popen(command, env=clean_environment(_ONE_THREAD)) as process:
        parent = psutil.Process(process.pid)
        while process.returncode is None:
            with suppress(psutil.NoSuchProcess, OSError, IndexError):  # One has just ended.
                for member in [parent, *parent.children()]:
                    status = Path(f"/proc/{member.pid}/status").read_text()
                    peaks[member.pid] = int(re.findall(r"VmHWM:\s+(\d+)", status)[0])
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_BETWEEN_LOOKS)
    if process.returncode:
        sys.exit("The run failed.")
    return Run(time.perf_counter() - started, sum(peaks.values()) / 1024)


def duration(seconds: float) -> str:
    hours = seconds / 3600
    if hours < 1:
        return f"{hours * 60:.0f} minutes"
    return f"{hours:.1f} hours" if hours < 48 else f"{hours / 24:.0f} days"


def print_sizing(notes_a_core_second: float, bytes_a_note: float) -> None:
    print("| Notes | Core-hours | On 2 cores | On 16 | On 256 | Cores for one day | JSON Lines |")
    print("|---|---|---|---|---|---|---|")
    for notes in (10**6, 10**8):
        seconds = notes / notes_a_core_second
        times = " | ".join(duration(seconds / cores) for cores in (2, 16, 256))
        cores, gigabytes = math.ceil(seconds / 86_400), notes * bytes_a_note / 1e9
        print(f"| {notes:,} | {seconds / 3600:,.1f} | {times} | {cores} | {gigabytes:,.0f} GB |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=20_000, help="in the longer table")
    parser.add_argument("--words", type=int, default=250, help="in each note")
    options = parser.parse_args()
    short, long = options.notes // 10, options.notes
    runs: dict[tuple[int, str], Run] = {}
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "notes.csv"
        for notes in (short, long):
            write_table(table, notes, options.words)
            one, two = (Path(folder) / f"{notes}-{workers}.jsonl" for workers in (1, 2))
            runs[notes, "One worker"] = measure(table, one)
            runs[notes, "Two workers"] = measure(table, two, "--workers", "2")
            runs[notes, "`--resume`, with nothing left"] = measure(table, two, "--resume")
            if not filecmp.cmp(one, two, shallow=False):
                sys.exit("One worker and two wrote different outputs.")
        bytes_a_note = one.stat().st_size / long

    print(f"| Run | Notes a second | Memory, {short:,} notes | Memory, {long:,} | Growth |")
    print("|---|---|---|---|---|")
    growths = []
    for name in dict.fromkeys(name for _, name in runs):
        small, large = runs[short, name], runs[long, name]
        growths.append(large.megabytes / small.megabytes - 1)
        memory = f"{small.megabytes:.0f} MB | {large.megabytes:.0f} MB | {growths[-1]:.1%}"
        print(f"| {name} | {long / large.seconds:,.0f} | {memory} |")
    both = runs[long, "Two workers"].seconds
    speed_up = runs[long, "One worker"].seconds / both
    print(f"\nTwo workers are {speed_up:.2f} times as fast as one.\n")
    print_sizing(long / both / 2, bytes_a_note)
    if max(growths) > _MOST_GROWTH or speed_up < _LEAST_SPEED_UP:
        sys.exit(f"Missed: growth within {_MOST_GROWTH:.0%}, and {_LEAST_SPEED_UP} times as fast.")


if __name__ == "__main__":
    main()
