"""The trait head's starting point: a linear SVM, with its margins turned into logits."""

import warnings
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..losses import focal_loss
from .columns import basis

# Added to each n-gram's count in a class, before the classes are compared.
SMOOTHING = 5.0
# A speaker with n texts weighs n^0.7, so that the talkative do not define their side.
SPEAKER_DAMPING = 0.3
WHITENING_FLOOR = 2.0


class Rows(NamedTuple):
    """Labelled texts, or the means of labelled clusters."""

    ngrams: sparse.csr_matrix
    vectors: np.ndarray
    targets: np.ndarray
    speakers: np.ndarray
    subsets: np.ndarray

    def take(self, index: np.ndarray) -> "Rows":
        return Rows(*(column[index] for column in self))


class Linear(NamedTuple):
    ngram_weights: np.ndarray
    vector_weights: np.ndarray
    bias: np.ndarray

    def __call__(self, ngrams: sparse.csr_matrix, vectors: np.ndarray) -> np.ndarray:
        return ngrams @ self.ngram_weights + vectors @ self.vector_weights + self.bias


def balanced(targets: np.ndarray, subsets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Inverse-frequency weights: within each subset, every class weighs the same in all."""
    cells = np.unique(np.stack([subsets, targets]), axis=1, return_inverse=True)[1]
    shares = weights / np.bincount(cells, weights)[cells]
    return shares * np.bincount(subsets)[subsets] / np.bincount(subsets, shares)[subsets]


def whitening_of(vectors: np.ndarray) -> np.ndarray:
    """Shrinks the directions in which centred vectors vary most, which are mostly topics."""
    if not vectors.size:
        return np.eye(vectors.shape[1], dtype="f")
    variances, directions = np.linalg.eigh(vectors.T @ vectors)
    return directions / np.sqrt(variances.clip(min=0) + WHITENING_FLOOR * variances.mean() + 1e-9)


@dataclass(frozen=True)
class Solver:
    cost: float  # the SVM's C
    contrast: float  # how much an n-gram's log-count ratio between classes scales it
    encoder_weight: float  # the size of the encoder's vector, beside n-grams of size 1
    folds: int

    def __call__(
        self, rows: Rows, n_classes: int, whitening: np.ndarray
    ) -> tuple[Linear, list[tuple[np.ndarray, Linear]]]:
        """The model, and for each fold its rows with the model that never saw their speakers."""
        model = self._fit(rows, n_classes, whitening)
        folds = [
            (test, self._fit(rows.take(train), n_classes, whitening))
            for train, test in self._split(rows)
        ]
        if not folds:
            return model, []
        margins = np.zeros((len(rows.targets), len(model.bias)))
        for test, fold in folds:
            margins[test] = fold(rows.ngrams[test], rows.vectors[test])
        slope, offsets = _slope_and_offsets(margins, rows, n_classes)
        shift = _as_linear(offsets[rows.subsets], rows)

        def in_logits(linear: Linear) -> Linear:
            return Linear(
                *((slope * a + b).astype("f") for a, b in zip(linear, shift, strict=True))
            )

        return in_logits(model), [(test, in_logits(fold)) for test, fold in folds]

    def _split(self, rows: Rows) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each class's speakers are dealt out in turn, most talkative first."""
        speakers, first, inverse, counts = np.unique(rows.speakers, True, True, True)
        order = np.lexsort((-counts, rows.targets[first], rows.subsets[first]))
        fold = np.empty(len(speakers), dtype=int)
        fold[order] = np.arange(len(speakers)) % self.folds
        splits = [
            (np.flatnonzero(fold[inverse] != i), np.flatnonzero(fold[inverse] == i))
            for i in np.unique(fold)
        ]
        classes = set(rows.targets)
        return splits if all(set(rows.targets[train]) == classes for train, _ in splits) else []

    def _fit(self, rows: Rows, n_classes: int, whitening: np.ndarray) -> Linear:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import LinearSVC

        damping = np.bincount(rows.speakers)[rows.speakers] ** -SPEAKER_DAMPING
        weights = balanced(rows.targets, rows.subsets, damping)
        used = np.flatnonzero(np.bincount(rows.ngrams.indices, minlength=rows.ngrams.shape[1]))
        ngrams, centre = rows.ngrams[:, used], rows.vectors.mean(axis=0)
        vectors = (rows.vectors - centre) @ whitening
        size = np.sqrt(vectors.var(axis=0).sum()) + 1e-12
        vector_scale = (self.encoder_weight if len(used) else 1.0) / size
        vectors = sparse.csr_matrix(vectors * vector_scale)
        outputs = []
        for label in range(n_classes)[-len(basis(n_classes)) :]:
            scaled, scale = self._contrasted(ngrams, rows.targets == label, weights)
            svm = LinearSVC(C=self.cost, dual=True, tol=0.05, max_iter=200, random_state=0)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ConvergenceWarning)  # It is only a starting point.
                svm.fit(sparse.hstack([scaled, vectors], "csr"), rows.targets == label, weights)
            ngram_weights = np.zeros(rows.ngrams.shape[1])
            ngram_weights[used] = svm.coef_[0, : len(used)] * scale
            vector_weights = whitening @ svm.coef_[0, len(used) :] * vector_scale
            outputs.append(
                (ngram_weights, vector_weights, svm.intercept_[0] - centre @ vector_weights)
            )
        return Linear(*(np.stack(part, axis=-1).astype("f") for part in zip(*outputs, strict=True)))

    def _contrasted(
        self, ngrams: sparse.csr_matrix, is_class: np.ndarray, weights: np.ndarray
    ) -> tuple[sparse.csr_matrix, np.ndarray]:
        """Enlarges the n-grams that one side uses more, as in Wang and Manning's NBSVM."""
        scaled = ngrams.sign()
        counts = np.stack([scaled.T @ (weights * side) for side in (is_class, ~is_class)])
        totals = counts.sum(axis=1, keepdims=True) + 1e-9
        inside, outside = np.log(counts / totals * totals.mean() + SMOOTHING)
        scale = (np.abs(inside - outside) ** self.contrast).astype("f")
        scaled.data = ngrams.data * scale[ngrams.indices]
        variance = np.square(scaled.data).sum() / len(weights) - np.square(scaled.mean(0)).sum()
        size = np.sqrt(max(variance, 0)) + 1e-6
        scaled.data /= size
        return scaled, scale / size


def _slope_and_offsets(margins: np.ndarray, rows: Rows, n_classes: int) -> tuple[float, np.ndarray]:
    """On new speakers an SVM drifts to each subset's larger class; the offsets undo that."""
    from scipy.optimize import minimize

    # Halfway between balanced and natural class weights, which is where macro-F1 peaks.
    weights = np.sqrt(balanced(rows.targets, rows.subsets, np.ones(len(margins))))
    shape, to_logits = (rows.subsets.max() + 1, margins.shape[1]), basis(n_classes)

    def loss(free: np.ndarray) -> tuple[float, np.ndarray]:
        offsets = free[1:].reshape(shape)
        outputs = free[0] * margins + offsets[rows.subsets]
        value, d_logits = focal_loss(outputs @ to_logits, rows.targets, weights, gamma=0)
        d_outputs, d_offsets = d_logits @ to_logits.T, offsets.copy()
        np.add.at(d_offsets, rows.subsets, d_outputs)
        value += np.square(offsets).sum() / 2 + free[0] ** 2 / 50
        return value, np.append((d_outputs * margins).sum() + free[0] / 25, d_offsets)

    bounds = [(0.3, None)] + [(None, None)] * (shape[0] * shape[1])
    free = minimize(loss, np.eye(1, len(bounds))[0], jac=True, method="L-BFGS-B", bounds=bounds).x
    return free[0], free[1:].reshape(shape)


def _as_linear(offsets: np.ndarray, rows: Rows) -> Linear:
    """A text does not name its subset, so its words must bring the subset's offset with them."""
    from scipy.sparse.linalg import lsqr

    mean = offsets.mean(axis=0)
    weights = np.zeros((rows.ngrams.shape[1], len(mean)))
    if rows.ngrams.nnz and np.ptp(rows.subsets):
        for column, wanted in enumerate((offsets - mean).T):
            weights[:, column] = lsqr(rows.ngrams, wanted.astype("f"), damp=1.5, iter_lim=20)[0]
    return Linear(weights, np.zeros((rows.vectors.shape[1], len(mean))), mean)
