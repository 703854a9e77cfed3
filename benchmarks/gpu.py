"""The scorer alone, then whole requests, on a GPU: python -m benchmarks.gpu

`--device cpu` gives the same figures for the CPU, to compare.
"""

import argparse
import os
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks.load_clients import call_of, crowd
from benchmarks.load_notes import note_of
from benchmarks.service import running_service
from notecoder.runtime.backend import Backend, choose_device
from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
from notecoder.runtime.devices import CudaUnavailable
from notecoder.runtime.graphs import Runtime

_WORDS = 400
_CANDIDATES = 128


def scorer_alone(bundle: Bundle, backend: Backend, callers: int, notes: int) -> float:
    """Notes a second, with the copies to and from the device."""
    sizes, random = bundle.manifest.settings["sizes"], np.random.default_rng(0)
    words = random.random((1, _WORDS, sizes["word_width"]), np.float32)
    labels = random.random((_CANDIDATES, sizes["word_width"] + sizes["graph_width"]), np.float32)
    mask, scorer = np.ones((1, _WORDS), np.float32), backend.note_scorer(bundle)

    def score(_: int) -> None:
        scorer(words, mask, labels)

    with ThreadPoolExecutor(callers) as threads:
        list(threads.map(score, range(8 * callers)))
        started = time.perf_counter()
        list(threads.map(score, range(notes)))
        return notes / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--runtime", type=Runtime, default=Runtime.ONNX)
    # One core is left for the clients.
    parser.add_argument("--workers", type=int, default=max((os.cpu_count() or 1) - 1, 1))
    parser.add_argument("--requests", type=int, default=10_000)
    options = parser.parse_args()
    bundle = Bundle.open(DEFAULT_MODELS / "coding", "coding")
    try:
        backend = Backend(options.runtime, choose_device(options.device, options.runtime, bundle))
    except CudaUnavailable as cause:
        print(f"Skipped. {cause}")
        return
    print(f"{options.runtime} on {backend.device}, notes of {_WORDS} words")
    for callers in (1, 4):
        rate = scorer_alone(bundle, backend, callers, options.requests // 5)
        print(f"scorer alone, {_CANDIDATES} labels, {callers} at a time: {rate:.0f} notes a second")
    calls = [call_of(note_of(_WORDS, seed)) for seed in range(options.requests)]
    flags = ["--device", options.device, "--runtime", options.runtime]
    with running_service(*flags, "--workers", str(options.workers)) as service:
        outcome = crowd(service.url, calls, clients=16 * options.workers)
    print(f"whole requests, {options.workers} workers: {outcome}")


if __name__ == "__main__":
    main()
