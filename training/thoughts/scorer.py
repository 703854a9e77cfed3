"""The sparse coder, the SVMs and their calibration as one graph."""

import numpy as np
import torch
from torch import Tensor, nn

from notecoder.runtime.bundle_writer import BundleWriter
from notecoder.training.export import export_graph
from notecoder.training.thoughts.features import PART_SCALES, Featuriser
from notecoder.training.thoughts.poisson import PoissonCoder
from notecoder.training.thoughts.svm import Calibration, Svms


class Scorer(nn.Module):
    weights: Tensor  # (atoms + n-grams + width, outputs)
    slopes: Tensor  # (outputs,)
    offsets: Tensor  # (outputs,)

    def __init__(self, coder: PoissonCoder, svms: Svms, calibration: Calibration) -> None:
        super().__init__()
        self.coder = coder
        offsets = svms.biases * calibration.slopes + calibration.offsets
        self.register_buffer("weights", torch.tensor(svms.weights).half())
        self.register_buffer("slopes", torch.tensor(calibration.slopes).float())
        self.register_buffer("offsets", torch.tensor(offsets).float())

    def forward(self, word_counts: Tensor, ngram_flags: Tensor, vectors: Tensor) -> Tensor:
        """(texts, words), (texts, n-grams), (texts, width) -> (texts, outputs)"""
        parts = self.coder(word_counts), ngram_flags, vectors
        scaled = [
            nn.functional.normalize(part, dim=1) * scale
            for part, scale in zip(parts, PART_SCALES.values(), strict=True)
        ]
        margins = torch.cat(scaled, dim=1) @ self.weights.float()
        return torch.sigmoid(margins * self.slopes + self.offsets)


def write_scorer(
    featuriser: Featuriser, svms: Svms, calibration: Calibration, writer: BundleWriter
) -> None:
    coder = featuriser.coder
    widths = {
        "word_counts": len(featuriser.words.terms),
        "ngram_flags": len(featuriser.ngrams.terms),
        "vectors": len(svms.weights) - len(coder.atoms) - len(featuriser.ngrams.terms),
    }
    inputs = {name: (torch.ones(2, width), {0: "texts"}) for name, width in widths.items()}
    export_graph(Scorer(coder, svms, calibration), writer.folder / "scorer", inputs, ["scores"])
    writer.table("words", featuriser.words.terms)
    writer.table("ngrams", featuriser.ngrams.terms)
    # What training on a clinic's records starts from.
    raw = {"atoms": coder.atoms.numpy(), "background": coder.background.numpy()}
    writer.arrays("weights", raw | {name: np.asarray(a) for name, a in vars(calibration).items()})
