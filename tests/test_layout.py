"""Imports point one way, and only a code system's own packages know its codes."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
UPPER = ("api", "bulk", "server")
MODELS = ("coding", "code_systems", "thoughts")
FORBIDDEN = {
    "app": ("training", "benchmarks", "sklearn"),
    "app/coding": (*UPPER, "thoughts", "code_systems"),
    "app/code_systems": (*UPPER, "thoughts", "claims"),
    "app/claims": (*UPPER, "thoughts", "code_systems"),
    "app/thoughts": (*UPPER, "coding", "code_systems"),
    "app/reader": (*UPPER, *MODELS),
    "app/text": (*UPPER, *MODELS, "reader"),
    "app/documents": (*UPPER, *MODELS),
    "app/tables": (*UPPER, *MODELS),
    "app/runtime": (*UPPER, *MODELS),
    "app/api": ("bulk", "server"),
    "app/bulk": ("api", "server"),
    "training": (*UPPER, "benchmarks"),
    "training/zagcnn": (
        "code_systems",
        "training.code_systems",
        "training.coding",
        "training.site",
        "training.comparison",
    ),
    "training/sources": (
        "code_systems",
        "training.code_systems",
        "training.coding",
        "training.site",
        "training.zagcnn",
    ),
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


def test_only_the_registries_import_a_code_system():
    systems = {path.parent.name for path in ROOT.glob("app/code_systems/*/__init__.py")}
    importers = {
        path.relative_to(ROOT).as_posix()
        for package in ("app", "training", "benchmarks")
        for path in (ROOT / package).rglob("*.py")
        for name in imports(path)
        if systems.intersection(name.split(".")).difference(path.relative_to(ROOT).parts)
    }
    assert importers == {
        "app/code_systems/registry.py",
        "training/code_systems/registry.py",
        "training/code_systems/icd10cm/borrowed.py",
    }


CODE_OR_SYSTEM = re.compile(r"\b\d{2,3}\.\d|\b[A-Z]\d\d|^\d{2,3}(?:-|$)|(?i:icd.?9)|\[VE\]")
STRING_TESTS = {"startswith", "endswith", "partition", "rpartition", "split", "replace", "rstrip"}


def is_a_code(node):
    """By its name: `code`, `suggestion.code` or `labels.codes[label]`."""
    return re.search(r"(?:\b|_)code$|\bcodes\[[^\]]*\]$", ast.unparse(node)) is not None


def knowledge_of_codes(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Constant(str(text)) if CODE_OR_SYSTEM.search(text):
                yield text
            case ast.Subscript(value) if is_a_code(value):
                yield ast.unparse(node)
            case ast.Attribute(value, method) if method in STRING_TESTS and is_a_code(value):
                yield ast.unparse(node)
            case ast.Call(ast.Name("len") | ast.Attribute(_, "match" | "fullmatch"), [*_, last]):
                if is_a_code(last):
                    yield ast.unparse(node)


@pytest.mark.parametrize(
    "source",
    ["s.code[:3]", "codes[label].startswith('V')", "len(code)", "x == '401.9'", "f('V10')"],
)
def test_knowledge_of_codes_is_noticed(source):
    assert list(knowledge_of_codes(source))


def test_the_engine_names_no_code_and_looks_inside_none():
    sources = {path: path.read_text(encoding="utf-8") for path in ROOT.glob("app/coding/**/*.py")}
    assert sources
    assert not [(path.name, x) for path in sources for x in knowledge_of_codes(sources[path])]
