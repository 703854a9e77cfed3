from pathlib import Path

import pytest

from notecoder.code_systems.registry import load_knowledge
from notecoder.runtime.bundle import Bundle
from notecoder.training.coding.options import open_bundle


@pytest.fixture(scope="session")
def knowledge():
    return load_knowledge(open_bundle("default"))


@pytest.fixture(scope="session")
def tiny_bundle():
    """Eight codes: see tests/training/test_coding_recipe.py."""
    return Bundle.open(Path(__file__).parents[1] / "stored" / "coding-v1", "coding")
