"""A bundle's exported graphs, behind one call for both runtimes."""

import os
import warnings
from enum import StrEnum
from pathlib import Path
from typing import Protocol

from app.arrays import Array
from app.errors import UserError
from app.runtime.bundle import Bundle

DEVICE = "cpu"


class Runtime(StrEnum):
    ONNX = "onnx"
    TORCHSCRIPT = "torchscript"


class Graph(Protocol):
    def __call__(self, *inputs: Array) -> list[Array]: ...


def open_graph(bundle: Bundle, name: str, runtime: Runtime) -> Graph:
    if runtime is Runtime.ONNX:
        return OnnxGraph(bundle.path(f"{name}.onnx"))
    return TorchScriptGraph(bundle.path(f"{name}.pt"))


class OnnxGraph:
    def __init__(self, path: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read once, at import.
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # The graphs are small: more threads would only spin, and take cores from other requests.
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._input_names = [node.name for node in self._session.get_inputs()]

    def __call__(self, *inputs: Array) -> list[Array]:
        return list(self._session.run(None, dict(zip(self._input_names, inputs, strict=True))))


class TorchScriptGraph:
    def __init__(self, path: Path) -> None:
        try:
            import torch
        except ImportError:
            raise UserError("The torchscript runtime needs torch: pip install torch") from None
        self._torch = torch
        with warnings.catch_warnings(action="ignore"):  # torch.jit is deprecated.
            self._module = torch.jit.load(path, map_location=DEVICE).eval()

    def __call__(self, *inputs: Array) -> list[Array]:
        with self._torch.inference_mode():
            outputs = self._module(*map(self._torch.tensor, inputs))
        tensors = outputs if isinstance(outputs, tuple) else (outputs,)
        return [tensor.numpy() for tensor in tensors]
