import json
import re
import zipfile

import numpy as np
import pytest

from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle, BundleError, Manifest
from notecoder.runtime.bundle_writer import write_bundle


def write(folder, value=1):
    with write_bundle(folder, Manifest(task="coding", name="tiny")) as writer:
        writer.arrays("weights", {"w": np.full(3, value)})
        writer.table("words", {"gout": value})
    return folder


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path / "bundle")


def test_new_contents_replace_the_old_and_change_the_version(folder):
    first = Bundle.open(folder, "coding").manifest.version
    bundle = Bundle.open(write(folder, 2), "coding")
    assert bundle.arrays("weights")["w"].tolist() == [2, 2, 2]
    assert bundle.table("words") == {"gout": 2}
    assert bundle.manifest.version != first


@pytest.mark.parametrize("name", ["weights.npz", "manifest.json"])
@pytest.mark.parametrize("damage", ["cut", "deleted"])
def test_a_damaged_file_is_refused_by_name(folder, name, damage):
    path = folder / name
    path.unlink() if damage == "deleted" else path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(BundleError, match=name):
        Bundle.open(folder, "coding")


def test_another_task_or_a_later_format_is_refused(folder):
    with pytest.raises(BundleError, match="holds a coding model"):
        Bundle.open(folder, "thoughts")
    (folder / "manifest.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(BundleError, match="format 99 needs a newer notecoder"):
        Bundle.open(folder, "coding")


def test_shipped_graphs_name_no_source_file():
    graphs = [*DEFAULT_MODELS.rglob("*.onnx"), *DEFAULT_MODELS.rglob("*.pt")]
    assert graphs
    for path in graphs:
        assert not re.search(rb"/\w+/\w+\.py\b", path.read_bytes()), path.name
        if path.suffix == ".pt":
            assert not any("debug" in name for name in zipfile.ZipFile(path).namelist())


def test_shipped_models_keep_to_their_size():
    def megabytes(folder):
        return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6

    assert 0 < megabytes(DEFAULT_MODELS / "coding") < 30
    assert 0 < megabytes(DEFAULT_MODELS / "icd10cm") < 30
    assert megabytes(DEFAULT_MODELS) < 82
