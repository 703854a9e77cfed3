"""The steps that the open-data model and a clinic's model share: SVMs, calibration and export."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from notecoder.arrays import Floats, Ints
from notecoder.runtime.bundle_writer import BundleWriter
from notecoder.runtime.graphs import Runtime
from notecoder.thoughts.scorer import ThoughtScorer
from notecoder.thoughts.taxonomy import DISTORTED_COLUMN
from notecoder.thoughts.verdict import LIKELY
from notecoder.training.thoughts.examples import Example, targets
from notecoder.training.thoughts.features import PART_SCALES, Featuriser
from notecoder.training.thoughts.poisson import PENALTY, STEPS
from notecoder.training.thoughts.scorer import write_scorer
from notecoder.training.thoughts.svm import (
    PENALTY_C,
    Calibration,
    calibrate,
    can_calibrate,
    fit_svms,
    held_out_margins,
)

NGRAMS = 12_000
_EXPORT_TOLERANCE = 1e-3
_EXPORT_CHECK_TEXTS = 100


@dataclass(frozen=True)
class TrainingSet:
    """`tested` are the rows that the encoder has not learned from, which can be scored fairly."""

    examples: list[Example]
    parts: dict[str, sparse.csr_matrix]
    targets: Floats  # (texts, outputs)
    weights: Floats  # (texts,)
    tested: Ints

    @classmethod
    def of(
        cls, tested: Sequence[Example], others: Sequence[Example], featuriser: Featuriser
    ) -> "TrainingSet":
        examples = [*tested, *others]
        weights = np.array([example.weight for example in examples])
        return cls(
            examples, featuriser(examples), targets(examples), weights, np.arange(len(tested))
        )

    def features(self, parts: Sequence[str] = tuple(PART_SCALES)) -> sparse.csr_matrix:
        return sparse.hstack([self.parts[name] for name in parts], format="csr")


def fit_and_write(
    data: TrainingSet,
    featuriser: Featuriser,
    folds: int,
    fallback: Calibration,
    writer: BundleWriter,
) -> Floats:
    """Returns the cross-validated scores of the tested rows, (tested, outputs)."""
    features, truth = data.features(), data.targets[data.tested]
    margins = held_out_margins(features, data.targets, data.weights, data.tested, folds)
    calibration = calibrate(margins, truth, fallback)
    scores = calibration(margins)
    settings = writer.manifest.settings
    settings.update(svm_c=PENALTY_C, part_scales=PART_SCALES, l1_penalty=PENALTY, steps=STEPS)
    if can_calibrate(truth[:, DISTORTED_COLUMN]):
        settings["distorted_threshold"] = LIKELY

    svms = fit_svms(features, data.targets, data.weights)
    write_scorer(featuriser, svms, calibration, writer)
    expected = calibration(svms.margins(features[:_EXPORT_CHECK_TEXTS]))
    _check_export(data.examples[:_EXPORT_CHECK_TEXTS], expected, featuriser, writer)
    return scores


def _check_export(
    examples: Sequence[Example], expected: Floats, featuriser: Featuriser, writer: BundleWriter
) -> None:
    bundle, texts = writer.seal(), [example.text for example in examples]
    vectors = featuriser.encoder([example.reading for example in examples])
    differences = {
        runtime.value: float(abs(ThoughtScorer(bundle, runtime)(texts, vectors) - expected).max())
        for runtime in Runtime
    }
    if max(differences.values()) > _EXPORT_TOLERANCE:
        raise RuntimeError(f"The exported scorer differs from the trained one: {differences}")
    writer.manifest.scores["largest_export_difference"] = differences
