"""Imports point one way."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
UPPER = ("api", "bulk", "server")
MODELS = ("coding", "code_systems", "thoughts")
FORBIDDEN = {
    "app": ("training", "benchmarks", "sklearn"),
    "app/coding": (*UPPER, "thoughts"),
    "app/thoughts": (*UPPER, "coding", "code_systems"),
    "app/text": (*UPPER, *MODELS),
    "app/documents": (*UPPER, *MODELS),
    "app/tables": (*UPPER, *MODELS),
    "app/runtime": (*UPPER, *MODELS),
    "app/api": ("bulk", "server"),
    "app/bulk": ("api", "server"),
    "training": (*UPPER, "benchmarks"),
    "training/zagcnn": ("code_systems", "training.coding", "training.site", "training.comparison"),
    "training/sources": ("training.coding", "training.site", "training.zagcnn"),
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("package", FORBIDDEN)
def test_a_package_imports_nothing_above_it(package):
    found = [
        (path.name, name.removeprefix("notecoder."))
        for path in (ROOT / package).rglob("*.py")
        for name in imports(path)
    ]
    assert found
    assert not [pair for pair in found if pair[1].startswith(FORBIDDEN[package])]
