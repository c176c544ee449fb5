"""95% intervals for evaluation scores, by resampling within each parliament or language."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr, stdtrit

N_RESAMPLES = 1000


def resampled_totals(
    counts: np.ndarray, units: Sequence[int] | np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Resamples x columns. `counts` has a row a text; rows of one unit are drawn together."""
    _, unit_of = np.unique(units, return_inverse=True)
    n_units = unit_of.max() + 1
    by_unit = np.zeros((n_units, counts.shape[1]))
    np.add.at(by_unit, unit_of, counts)
    # Drawing one fewer, after Rao and Wu, keeps a small subset's variance from being too low.
    size = max(n_units - 1, 1)
    draws = (
        np.bincount(rng.integers(n_units, size=size), None, n_units) for _ in range(N_RESAMPLES)
    )
    return np.array([drawn @ by_unit for drawn in draws]) * n_units / size


def percentile_interval(score: float, resampled: np.ndarray, n_units: int) -> list[float] | None:
    """Percentiles widened by Student's t, as the plain ones are too narrow for few units."""
    if n_units < 2:
        return None
    tail = ndtr(stdtrit(n_units - 1, 0.025))
    # A resample of few speakers is lopsided in its classes, which drags every macro-F1 down.
    centred = resampled - np.median(resampled) + score
    return [float(bound) for bound in np.quantile(centred, [tail, 1 - tail]).clip(0, 1)]
