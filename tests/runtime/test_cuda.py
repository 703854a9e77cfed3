"""Half of these need a GPU, and the other half need there to be none."""

from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from benchmarks.load_notes import note_of
from benchmarks.service import running_service
from notecoder.code_systems.registry import load_coder
from notecoder.runtime.backend import Backend, choose_device
from notecoder.runtime.devices import CudaUnavailable, count_gpus
from notecoder.runtime.graphs import Runtime, open_graph

try:
    GPUS = count_gpus()
except CudaUnavailable:
    GPUS = 0

with_gpu = pytest.mark.skipif(not GPUS, reason="There is no NVIDIA GPU.")
without_gpu = pytest.mark.skipif(GPUS > 0, reason="There is a GPU.")
pytestmark = pytest.mark.parametrize("runtime", Runtime)


@pytest.fixture
def gpu(coding_bundle, runtime):
    try:
        return choose_device("cuda", runtime, coding_bundle)
    except CudaUnavailable as cause:
        pytest.skip(str(cause))


@without_gpu
def test_a_graph_never_falls_back_to_the_cpu(coding_bundle, runtime):
    with pytest.raises(CudaUnavailable):
        open_graph(coding_bundle, "note_scorer", runtime, "cuda:0")


@without_gpu
def test_only_auto_settles_for_the_cpu(coding_bundle, runtime):
    assert choose_device("auto", runtime, coding_bundle) == "cpu"
    with pytest.raises(CudaUnavailable, match="NVIDIA driver"):
        choose_device("cuda", runtime, coding_bundle)


@with_gpu
def test_batches_on_a_gpu_recommend_what_the_cpu_does(coding_bundle, runtime, gpu):
    notes = [note_of(words, seed) for seed, words in enumerate([20, 400, 1500] * 4)]
    on_cpu, on_gpu = (
        load_coder(coding_bundle, Backend(runtime, device)) for device in ("cpu", gpu)
    )
    with ThreadPoolExecutor(4) as threads:
        for note, coded in zip(notes, threads.map(on_gpu.code, notes), strict=True):
            assert coded.sequence == on_cpu.code(note).sequence


@with_gpu
def test_workers_serve_from_the_gpus(runtime, gpu):
    with running_service("--device", "cuda", "--runtime", runtime, "--workers", "2") as service:
        devices = {event["device"] for event in service.events("worker_ready")}
        assert devices == {f"cuda:{worker % GPUS}" for worker in range(2)}
        assert httpx2.get(f"{service.url}/info").json()["device"] in devices
        for route in ("code-note", "classify-thought-record"):
            assert httpx2.post(f"{service.url}/{route}", json={"text": "Gout."}).status_code == 200
