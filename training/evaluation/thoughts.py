"""The experiment of Wang et al. (2012), section 4.1: raw features against sparse codes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

from notecoder.arrays import Floats, Ints
from notecoder.errors import UserError
from notecoder.thoughts.features import words
from notecoder.thoughts.taxonomy import CATEGORIES
from notecoder.training.thoughts.examples import Example
from notecoder.training.thoughts.features import DICTIONARY_WORDS, auxiliary_counts, commonest
from notecoder.training.thoughts.gaussian import (
    inverse_document_frequency,
    learn_gaussian_coder,
    tf_idf,
)
from notecoder.training.thoughts.poisson import learn_poisson_coder

PAPER_SPLIT = np.array([2, 20, 3, 11])  # Table 2, in the order of CATEGORIES.
REPEATS_BY_SIZE = {36: 50, 150: 5, 600: 5}

# The polynomial and RBF grids are the paper's. It gives no k.
GRIDS: dict[str, Sequence[float]] = {
    "linear": [1],
    "polynomial": range(1, 11),
    "rbf": [10.0**power for power in range(-5, 6)],
    "knn": [1, 3, 5],
}


@dataclass(frozen=True)
class Result:
    """The best setting of the grid. As in the paper, the test folds choose it, which flatters."""

    size: int
    features: str
    classifier: str
    setting: float
    accuracy: float
    standard_error: float  # Over the repeats.
    majority: float  # The accuracy of always answering the commonest category.


def single_category(examples: Sequence[Example]) -> tuple[list[str], Ints]:
    kept = [example for example in examples if len(example.categories) == 1]
    labels = np.array([list(CATEGORIES).index(min(e.categories)) for e in kept], np.int64)
    if (np.bincount(labels) >= 2).sum() < 2:
        raise UserError("The protocol needs two categories with two single-category thoughts each.")
    testable = np.bincount(labels)[labels] >= 2  # One for each fold.
    return [e.text for e, keep in zip(kept, testable, strict=True) if keep], labels[testable]


def learn_representations(
    texts: Sequence[str], auxiliary: Sequence[str], atoms: int
) -> Callable[[Sequence[str]], dict[str, Floats]]:
    """The words are those of the thoughts, and the dictionaries see only the auxiliary text."""
    vocabulary = commonest(map(words, texts), DICTIONARY_WORDS, min_texts=1)
    unlabelled = auxiliary_counts(auxiliary, vocabulary)
    idf = inverse_document_frequency(unlabelled)
    gaussian = learn_gaussian_coder(tf_idf(unlabelled, idf), atoms)
    poisson = learn_poisson_coder(unlabelled, atoms)

    def represent(sample: Sequence[str]) -> dict[str, Floats]:
        counts = vocabulary.count([words(text) for text in sample])
        return {
            "raw tf-idf": tf_idf(counts, idf),
            "Gaussian codes": normalize(gaussian.encode(tf_idf(counts, idf))),
            "Poisson codes": normalize(poisson.encode(counts)),
        }

    return represent


def draw_samples(labels: Ints, repeats_by_size: dict[int, int]) -> dict[int, list[Ints]]:
    """Fresh rows for each repeat, in the paper's proportions, at each size that the labels allow.

    Records too few for the smallest size are used whole.
    """
    generator = np.random.default_rng(0)
    pools = [np.flatnonzero(labels == category) for category in range(len(CATEGORIES))]
    samples = {}
    for size, repeats in repeats_by_size.items():
        quotas = np.diff(np.round(np.cumsum([0, *PAPER_SPLIT]) * size / PAPER_SPLIT.sum()))
        wanted = list(zip(pools, quotas.astype(int), strict=True))
        if all(len(pool) >= quota for pool, quota in wanted):
            samples[size] = [
                np.concatenate([generator.choice(pool, n, replace=False) for pool, n in wanted])
                for _ in range(repeats)
            ]
    return samples or {len(labels): [np.arange(len(labels))] * max(repeats_by_size.values())}


def run_protocol(
    texts: Sequence[str],
    labels: Ints,
    represent: Callable[[Sequence[str]], dict[str, Floats]],
    repeats_by_size: dict[int, int],
) -> Iterator[Result]:
    for size, samples in draw_samples(labels, repeats_by_size).items():
        majority = float(np.bincount(labels[samples[0]]).max() / size)
        represented = [represent([texts[row] for row in rows]) for rows in samples]
        for name in represented[0]:
            for classifier, grid in GRIDS.items():
                accuracies = np.array(  # (repeats, settings)
                    [
                        _two_fold(features[name], labels[rows], classifier, seed)
                        for seed, (features, rows) in enumerate(
                            zip(represented, samples, strict=True)
                        )
                    ]
                )
                best = int(accuracies.mean(axis=0).argmax())
                mean, spread = accuracies[:, best].mean(), accuracies[:, best].std(ddof=1)
                error = spread / np.sqrt(len(samples))
                yield Result(size, name, classifier, grid[best], mean, error, majority)


def _two_fold(features: Floats, labels: Ints, classifier: str, seed: int) -> list[float]:
    """The accuracy of each setting in the classifier's grid."""
    folds = list(StratifiedKFold(2, shuffle=True, random_state=seed).split(features, labels))
    products = (features @ features.T).astype(np.float64)  # (texts, texts)
    lengths = products.diagonal()
    squared_distances = (lengths[:, None] + lengths - 2 * products).clip(min=0)
    accuracies = []
    for setting in GRIDS[classifier]:
        # SVC is one-against-one with voting (section 2.4), and C is the paper's.
        model = SVC(C=1, kernel="precomputed")
        if classifier == "knn":
            neighbours = min(int(setting), len(labels) // 2)
            model, table = KNeighborsClassifier(neighbours, metric="precomputed"), squared_distances
        elif classifier == "rbf":
            table = np.exp(-setting * squared_distances)
        else:
            table = (products + 1) ** setting if classifier == "polynomial" else products
        right = 0
        for train, test in folds:
            model.fit(table[np.ix_(train, train)], labels[train])
            right += (model.predict(table[np.ix_(test, train)]) == labels[test]).sum()
        accuracies.append(right / len(labels))
    return accuracies
