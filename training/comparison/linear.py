"""The paper's linear baselines, on tf-idf. The validation notes choose their penalties."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import MultiLabelBinarizer, normalize
from sklearn.utils.parallel import Parallel, delayed

from notecoder.arrays import Floats, Ints
from notecoder.coding.rank.network import mean_title_vectors
from notecoder.training.comparison.task import Scorer, Task
from notecoder.training.evaluation.groups import UNRANKED

_LOGISTIC_C = (10, 100)
_ESZSL_GAMMAS, _ESZSL_LAMBDAS = (0.1, 1, 10), (0.1, 1, 10, 100)


class _Design:
    def __init__(self, task: Task) -> None:
        self._labels = len(task.knowledge.labels)
        self._tfidf = TfidfVectorizer(analyzer=np.ndarray.tolist, sublinear_tf=True)
        self.features = self._tfidf.fit_transform(task.train.texts)  # X (notes, words)
        # A large matrix reaches the workers read-only, so they could not sort it themselves.
        self.features.sum_duplicates()
        binarizer = MultiLabelBinarizer(classes=task.seen, sparse_output=True)
        self.truth = binarizer.fit_transform(task.train.right).tocsc()  # Y (notes, seen)

    def scorer(self, offered: Ints, score: Callable[[sparse.csr_matrix], Floats]) -> Scorer:
        def scores(texts: Sequence[Ints]) -> Iterator[Floats]:
            for features in self._tfidf.transform(texts):
                row = np.full(self._labels, UNRANKED, dtype=np.float32)
                row[offered] = score(features)
                yield row

        return scores


def fit_logistic(task: Task) -> Scorer:
    """One L1-regularised regression for each seen label (Vani et al., 2017)."""
    design = _Design(task)

    def fitted(penalty: float) -> Scorer:
        fits = Parallel(n_jobs=-1)(
            delayed(_one_label)(design.features, column.toarray().ravel(), penalty)
            for column in design.truth.T
        )
        weights = sparse.vstack([weights for weights, _ in fits]).T.tocsr()
        biases = np.array([bias for _, bias in fits])
        return design.scorer(task.seen, lambda note: (note @ weights).toarray()[0] + biases)

    return min(map(fitted, _LOGISTIC_C), key=task.validation_error)


def _one_label(
    features: sparse.csr_matrix, truth: Ints, c: float
) -> tuple[sparse.csr_matrix, float]:
    if truth.all():
        return sparse.csr_matrix((1, features.shape[1])), float(np.log(len(truth)))
    # liblinear penalises the intercept too, and scaling it up all but undoes that.
    model = LogisticRegression(
        C=c, l1_ratio=1, solver="liblinear", tol=1e-2, intercept_scaling=10, random_state=0
    )
    model.fit(features, truth)
    return sparse.csr_matrix(model.coef_), model.intercept_[0]


def eszsl_map(
    features: sparse.csr_matrix, truth: sparse.csc_matrix, signatures: Floats, gamma: float
) -> Floats:
    """The left of V = (X'X + gamma I)^-1 X'Y S (S'S + lambda I)^-1, which is the slow part."""
    ridge = Ridge(gamma, fit_intercept=False, solver="sparse_cg", tol=1e-4)
    return np.asarray(ridge.fit(features, truth @ signatures).coef_.T)


def fit_eszsl(task: Task, word_vectors: Floats) -> Scorer:
    """Romera-Paredes and Torr (2015). A label's signature is its title's mean word vector."""
    design = _Design(task)
    signatures = normalize(mean_title_vectors(word_vectors, task.knowledge.titles))
    seen = signatures[task.seen]
    maps = [eszsl_map(design.features, design.truth, seen, gamma) for gamma in _ESZSL_GAMMAS]

    def fitted(left: Floats, penalty: float) -> Scorer:
        gram = seen.T @ seen + penalty * np.eye(seen.shape[1])
        right = np.linalg.solve(gram, signatures[task.judged].T).astype(np.float32)
        return design.scorer(task.judged, lambda note: (note @ left)[0].astype(np.float32) @ right)

    return min((fitted(*pair) for pair in product(maps, _ESZSL_LAMBDAS)), key=task.validation_error)
