"""A trait's metric: macro-F1 in each parliament or other subset, then the plain mean."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .counts import f1, precision_recall_f1, ratio

# The subset of texts that name none.
WHOLE = "all"


def class_counts(confusion: np.ndarray) -> np.ndarray:
    """True positives, false positives and false negatives by class.

    Rows are gold classes and columns predicted ones, with a last column for no prediction.
    """
    tp = np.diagonal(confusion, axis1=-2, axis2=-1)
    return np.stack([tp, confusion.sum(axis=-2)[..., :-1] - tp, confusion.sum(axis=-1) - tp], -1)


def macro_f1(confusion: np.ndarray) -> np.ndarray:
    """As in scikit-learn, a class counts if it is in the gold or the predictions."""
    counts = class_counts(confusion)
    return ratio(f1(counts).sum(axis=-1), counts.any(axis=-1).sum(axis=-1))


def confusion_cells(
    gold: Sequence[str], predicted: Sequence[str | None]
) -> tuple[list[str], np.ndarray]:
    """The classes, and each text's index in the flattened confusion matrix."""
    classes = sorted({*gold, *(label for label in predicted if label is not None)})
    index = {label: i for i, label in enumerate([*classes, None])}
    cells = [index[g] * len(index) + index[p] for g, p in zip(gold, predicted, strict=True)]
    return classes, np.array(cells, dtype=int)


def score_trait(
    gold: Sequence[str],
    predicted: Sequence[str | None],
    subsets: Sequence[str | None] | None = None,
) -> dict[str, Any]:
    """A prediction of None is a miss."""
    classes, cells = confusion_cells(gold, predicted)
    names = [WHOLE] * len(gold) if subsets is None else [name or WHOLE for name in subsets]
    found, subset_of = np.unique(names, return_inverse=True)
    size = len(classes)
    flat = np.zeros((len(found), size * (size + 1)), dtype=int)
    np.add.at(flat, (subset_of, cells), 1)
    confusions = flat.reshape(len(found), size, size + 1)
    by_subset = {
        str(name): _score(classes, confusion)
        for name, confusion in zip(found, confusions, strict=True)
    }
    mean = ratio(sum(scores["macro_f1"] for scores in by_subset.values()), len(by_subset))
    pooled = _score(classes, confusions.sum(axis=0))
    return pooled | {"macro_f1": float(mean), "by_subset": by_subset}


def _score(classes: list[str], confusion: np.ndarray) -> dict[str, Any]:
    counts = class_counts(confusion)
    return {
        "n": int(confusion.sum()),
        "macro_f1": float(macro_f1(confusion)),
        "accuracy": float(ratio(np.trace(confusion), confusion.sum())),
        "by_class": {
            label: precision_recall_f1(row) | {"n_gold": int(row[0] + row[2])}
            for label, row in zip(classes, counts, strict=True)
        },
        "confusion": {
            label: dict(zip(classes, row[:-1].tolist(), strict=True))
            for label, row in zip(classes, confusion, strict=True)
        },
    }
