from pathlib import Path

import pytest

from notecoder.coding.labels import LabelSpace
from notecoder.runtime.bundle import Bundle
from notecoder.training.coding.options import open_bundle


@pytest.fixture(scope="session")
def labels():
    return LabelSpace(**open_bundle("default").table("labels"))


@pytest.fixture(scope="session")
def tiny_bundle():
    """Eight codes: see tests/training/test_coding_recipe.py."""
    return Bundle.open(Path(__file__).parents[1] / "stored" / "coding-v1", "coding")
