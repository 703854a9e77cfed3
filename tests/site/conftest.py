from pathlib import Path

import pytest

from app.codes.labels import LabelSpace
from app.runtime.bundle import Bundle
from training.coding.options import open_bundle


@pytest.fixture(scope="session")
def labels():
    return LabelSpace(**open_bundle("default").table("labels"))


@pytest.fixture(scope="session")
def tiny_bundle():
    """Eight codes: see tests/training/test_coding_recipe.py."""
    return Bundle.open(Path(__file__).parents[1] / "stored" / "coding-v1", "coding")
