"""A PyTorch module as ONNX and TorchScript files that say nothing of the exporting machine."""

import io
import logging
import warnings
import zipfile
from collections.abc import Mapping
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn


def export_graph(
    module: nn.Module,
    stem: Path,
    inputs: Mapping[str, tuple[Tensor, Mapping[int, str]]],
    outputs: list[str],
) -> None:
    """Write `stem`.onnx and `stem`.pt.

    `inputs` gives, in call order, an example and the names of its free axes. A free axis must be
    longer than 1 in the example, or the exporter freezes it.
    """
    module.eval()
    examples = tuple(example for example, _ in inputs.values())
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        program = torch.onnx.export(
            module,
            examples,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_shapes=tuple(dict(axes) for _, axes in inputs.values()),
            dynamo=True,
            verbose=False,
        )
        assert program is not None
        save_onnx(program.model_proto, stem.with_suffix(".onnx"))
        _save_torchscript(torch.jit.trace(module, examples), stem.with_suffix(".pt"))


def save_onnx(model: onnx.ModelProto, path: Path) -> None:
    for node in model.graph.node:
        del node.metadata_props[:]  # Stack traces, with file paths.
    del model.graph.metadata_props[:]
    onnx.save(model, path)


def _save_torchscript(module: torch.jit.ScriptModule, path: Path) -> None:
    saved = io.BytesIO()
    torch.jit.save(module, saved)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(path, "w") as target:
        for entry in source.infolist():
            if not entry.filename.endswith(".debug_pkl"):  # Source ranges, with file paths.
                target.writestr(zipfile.ZipInfo(entry.filename), source.read(entry))
