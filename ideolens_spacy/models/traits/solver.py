"""The trait head's starting point: a ridge model, with its margins turned into logits."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..losses import focal_loss
from .columns import basis
from .ridge import Features, Linear, Ridge, Rows, balanced
from .vocabulary import LEAST_SPEAKERS


class Fold(NamedTuple):
    """Some rows, and a model that never saw their speakers."""

    rows: np.ndarray
    model: Linear
    # Whether each n-gram would still be in the vocabulary without these speakers.
    known: np.ndarray

    def __call__(self, features: Features) -> np.ndarray:
        """A new text is scaled to length one over the known n-grams alone, so these are too."""
        kept = features.ngrams @ sparse.diags(self.known.astype("f"))
        before, after = (np.sqrt(own.power(2).sum(axis=1).A1) for own in (features.ngrams, kept))
        scaled = sparse.diags(before / after.clip(min=1e-6)) @ kept
        return self.model(features._replace(ngrams=scaled))


class Solution(NamedTuple):
    model: Linear
    folds: list[Fold]
    # Rows x outputs: the part of the model's output that is meant for new speakers alone.
    offsets: np.ndarray


@dataclass(frozen=True)
class Solver:
    ridge: Ridge
    folds: int

    def __call__(self, rows: Rows, n_classes: int, whitening: np.ndarray) -> Solution:
        model, folds = self.ridge(rows, n_classes, whitening), []
        margins = np.zeros((len(rows.targets), len(model.bias)))
        needed = _n_speakers(rows).clip(max=LEAST_SPEAKERS)
        for train, test in self._split(rows):
            others = rows.take(train)
            known = _n_speakers(others) >= needed
            folds.append(Fold(test, self.ridge(others, n_classes, whitening), known))
            margins[test] = folds[-1](rows.features.take(test))
        if not folds:
            return Solution(model, [], np.zeros_like(margins))
        slope, offsets = _slope_and_offsets(margins, rows, n_classes)
        shift = _as_linear(offsets[rows.groups], rows)

        def in_logits(linear: Linear) -> Linear:
            return Linear(
                *((slope * a + b).astype("f") for a, b in zip(linear, shift, strict=True))
            )

        folds = [fold._replace(model=in_logits(fold.model)) for fold in folds]
        return Solution(in_logits(model), folds, offsets[rows.groups])

    def _split(self, rows: Rows) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each class's speakers are dealt out in turn, most talkative first."""
        speakers, first, inverse, counts = np.unique(rows.speakers, True, True, True)
        order = np.lexsort((-counts, rows.targets[first], rows.groups[first]))
        fold = np.empty(len(speakers), dtype=int)
        fold[order] = np.arange(len(speakers)) % self.folds
        splits = [
            (np.flatnonzero(fold[inverse] != i), np.flatnonzero(fold[inverse] == i))
            for i in np.unique(fold)
        ]
        classes = set(rows.targets)
        return splits if all(set(rows.targets[train]) == classes for train, _ in splits) else []


def _n_speakers(rows: Rows) -> np.ndarray:
    """How many use each n-gram."""
    ngrams, index = rows.features.ngrams, np.arange(len(rows.speakers))
    by_speaker = sparse.csr_matrix((np.ones(len(index), "f"), (rows.speakers, index))) @ ngrams
    return np.bincount(by_speaker.indices, minlength=ngrams.shape[1])


def _slope_and_offsets(margins: np.ndarray, rows: Rows, n_classes: int) -> tuple[float, np.ndarray]:
    """On new speakers the margins drift to each group's larger class; the offsets undo that."""
    from scipy.optimize import minimize

    # Halfway between balanced and natural class weights, which is where macro-F1 peaks. All of a
    # subset's languages get the subset's, so that the choice of language says nothing.
    ones = np.ones(len(margins))
    weights = balanced(rows.targets, rows.groups, ones)
    weights /= np.sqrt(balanced(rows.targets, rows.subsets, ones))
    shape, to_logits = (rows.groups.max() + 1, margins.shape[1]), basis(n_classes)

    def loss(free: np.ndarray) -> tuple[float, np.ndarray]:
        offsets = free[1:].reshape(shape)
        outputs = free[0] * margins + offsets[rows.groups]
        value, d_logits = focal_loss(outputs @ to_logits, rows.targets, weights, gamma=0)
        d_outputs, d_offsets = d_logits @ to_logits.T, offsets.copy()
        np.add.at(d_offsets, rows.groups, d_outputs)
        value += np.square(offsets).sum() / 2 + free[0] ** 2 / 50
        return value, np.append((d_outputs * margins).sum() + free[0] / 25, d_offsets)

    bounds = [(0.3, None)] + [(None, None)] * (shape[0] * shape[1])
    free = minimize(loss, np.eye(1, len(bounds))[0], jac=True, method="L-BFGS-B", bounds=bounds).x
    return free[0], free[1:].reshape(shape)


def _as_linear(offsets: np.ndarray, rows: Rows) -> Linear:
    """A text does not name its group, so its words must bring the group's offset with them."""
    from scipy.sparse.linalg import lsqr

    ngrams, mean = rows.features.ngrams, offsets.mean(axis=0)
    weights = np.zeros((ngrams.shape[1], len(mean)))
    if ngrams.nnz and np.ptp(rows.groups):
        for column, wanted in enumerate((offsets - mean).T):
            weights[:, column] = lsqr(ngrams, wanted.astype("f"), damp=1.5, iter_lim=20)[0]
    return Linear(weights, np.zeros(1), mean)
