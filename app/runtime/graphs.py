"""A bundle's exported graphs, behind one call for both runtimes and any device."""

import os
import sys
import warnings
from contextlib import redirect_stdout
from enum import StrEnum
from pathlib import Path
from typing import Any, Protocol

from notecoder.arrays import Array
from notecoder.errors import UserError
from notecoder.runtime.bundle import Bundle
from notecoder.runtime.devices import CPU, CudaUnavailable, gpu_number

_CUDA_PROVIDER = "CUDAExecutionProvider"


class Runtime(StrEnum):
    ONNX = "onnx"
    TORCHSCRIPT = "torchscript"


class Graph(Protocol):
    def __call__(self, *inputs: Array) -> list[Array]: ...


def open_graph(bundle: Bundle, name: str, runtime: Runtime, device: str = CPU) -> Graph:
    """On the device asked for, or not at all."""
    if runtime is Runtime.ONNX:
        return OnnxGraph(bundle.path(f"{name}.onnx"), device)
    return TorchScriptGraph(bundle.path(f"{name}.pt"), device)


class OnnxGraph:
    def __init__(self, path: Path, device: str = CPU) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read once, at import.
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # The graphs are small: more threads would only spin, and take cores from other requests.
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        # It would keep a memory plan for every shape of input that it has seen.
        options.enable_mem_pattern = False
        if device == CPU:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        else:
            self._session = _cuda_session(path, options, device)
        self._input_names = [node.name for node in self._session.get_inputs()]

    def __call__(self, *inputs: Array) -> list[Array]:
        return list(self._session.run(None, dict(zip(self._input_names, inputs, strict=True))))


def _cuda_session(path: Path, options: Any, device: str) -> Any:
    import onnxruntime

    if _CUDA_PROVIDER not in onnxruntime.get_available_providers():
        raise CudaUnavailable("this onnxruntime is a CPU build. Install onnxruntime-gpu")
    with redirect_stdout(sys.stderr):  # It prints what it misses, and stdout may hold results.
        onnxruntime.preload_dlls()
    # TF32 would round scores differently from the CPU.
    provider = (_CUDA_PROVIDER, {"device_id": gpu_number(device), "use_tf32": 0})
    try:
        session = onnxruntime.InferenceSession(path, options, [provider], enable_fallback=False)
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise CudaUnavailable(f"onnxruntime cannot start on {device} ({error})") from None
    # With a library missing it falls back to the CPU, and only logs it.
    if _CUDA_PROVIDER not in session.get_providers():
        raise CudaUnavailable(
            'onnxruntime cannot load CUDA and cuDNN. In a clone, run: pip install ".[cuda]"'
        )
    return session


class TorchScriptGraph:
    def __init__(self, path: Path, device: str = CPU) -> None:
        try:
            import torch
        except ImportError:
            raise UserError("The torchscript runtime needs torch: pip install torch") from None
        if device != CPU and not torch.cuda.is_available():
            cause = "cannot reach the GPU" if torch.version.cuda else "is a CPU build"
            raise CudaUnavailable(f"torch {torch.__version__} {cause}")
        self._torch = torch
        self._device = device
        with warnings.catch_warnings(action="ignore"):  # torch.jit is deprecated.
            self._module = torch.jit.load(path, map_location=device).eval()

    def __call__(self, *inputs: Array) -> list[Array]:
        torch = self._torch
        # The optimiser compiles for the shapes that it meets, and each note has its own.
        with torch.inference_mode(), torch.jit.optimized_execution(False):
            outputs = self._module(*(torch.tensor(array, device=self._device) for array in inputs))
        tensors = outputs if isinstance(outputs, tuple) else (outputs,)
        return [tensor.cpu().numpy() for tensor in tensors]
