import numpy as np
import pytest
import torch

from notecoder.training.zagcnn.graph import LabelGraph
from notecoder.training.zagcnn.model import Sizes, Zagcnn


@pytest.fixture(scope="session")
def new_model():
    def make():
        torch.manual_seed(0)
        return Zagcnn(torch.randn(30, 6), Sizes(6, 7, 4, 5, dropout=0.2)).eval()

    return make


@pytest.fixture(scope="session")
def graph():
    """A chain with branches, a label with two parents, and one with no edges."""
    titles = np.random.default_rng(0).integers(1, 30, (10, 3))
    titles[::2, 2] = 0
    edges = [[1, 0], [2, 0], [3, 1], [3, 2], [4, 3], [5, 4], [6, 5], [7, 5], [8, 7]]
    return LabelGraph(titles, np.array(edges))
