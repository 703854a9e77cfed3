"""The shipped coding models."""

from functools import cache

import pytest

from notecoder.code_systems.registry import load_coder
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle


@pytest.fixture(scope="session")
def bundle():
    return Bundle.open(DEFAULT_MODELS / "coding", "coding")


@pytest.fixture(scope="session")
def coder(bundle):
    return load_coder(bundle, Backend())


@pytest.fixture(scope="session")
def recommended(coder):
    def codes(text, **options):
        coded = coder.code(text, **options)
        return {s.code for s in coded.frequent + coded.few_zero_shot if s.recommended}

    return codes


@cache
def _icd10_coder():
    return load_coder(Bundle.open(DEFAULT_MODELS / "icd10cm", "coding"), Backend())


@pytest.fixture(scope="session")
def icd10_coder():
    """Loaded once, however many folders take this fixture."""
    return _icd10_coder()
