"""The wheel, built from the folders as they stand."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
INSTALLED_AS = {"app": "notecoder", "training": "notecoder/training", "models": "notecoder/models"}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in INSTALLED_AS:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    (folder / "models/ward").mkdir()
    (folder / "models/ward/lexicon.npz").write_text("A site's own bundle")
    return folder


@pytest.fixture(scope="module")
def wheel(source):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
    subprocess.run(build, cwd=source, check=True, capture_output=True)
    (path,) = (source / "dist").iterdir()
    assert path.stat().st_size < 100e6  # PyPI's limit.
    with zipfile.ZipFile(path) as archive:
        yield archive


def test_it_holds_every_file_under_one_name_and_no_bundle_of_a_sites(source, wheel):
    expected = {
        f"{package}/{path.relative_to(source / name).as_posix()}"
        for name, package in INSTALLED_AS.items()
        for path in (source / name).rglob("*")
        if path.is_file() and path.parent.name != "ward"
    }
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected


def test_it_codes_a_note_beside_a_users_own_packages(wheel, tmp_path):
    for name in INSTALLED_AS:
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("raise RuntimeError('mine')")
    wheel.extractall(tmp_path)
    (tmp_path / "note.txt").write_text("DIAGNOSIS: Gout.")
    program = "from notecoder import cli; assert cli.__file__.startswith(sys.path[1]); cli.main()"
    ran = subprocess.run(
        [sys.executable, "-c", f"import sys; {program}", "code", "note.txt"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    assert json.loads(ran.stdout)["sequence"]["principal"] == "274.9"
