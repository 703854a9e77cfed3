import numpy as np
import pytest

from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle


@pytest.fixture(scope="session")
def coding_bundle():
    return Bundle.open(DEFAULT_MODELS / "coding", "coding")


@pytest.fixture
def scorer_inputs(coding_bundle):
    """Makes random inputs for the note scorer: one note of so many words and labels."""
    sizes, random = coding_bundle.manifest.settings["sizes"], np.random.default_rng(0)

    def make(words, labels):
        label_width = sizes["word_width"] + sizes["graph_width"]
        return (
            random.normal(0, 0.3, (1, words, sizes["word_width"])).astype(np.float32),
            np.ones((1, words), np.float32),
            random.normal(0, 0.3, (labels, label_width)).astype(np.float32),
        )

    return make
