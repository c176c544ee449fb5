"""95% intervals for evaluation scores, by resampling within each parliament or language."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr, stdtrit

N_RESAMPLES = 1000


def resampled_totals(counts: np.ndarray, units: Sequence[int] | np.ndarray) -> np.ndarray:
    """Resamples x columns. `counts` has a row a text; rows of one unit are drawn together."""
    _, unit_of = np.unique(units, return_inverse=True)
    n_units = unit_of.max() + 1
    by_unit = np.zeros((n_units, counts.shape[1]))
    np.add.at(by_unit, unit_of, counts)
    # Seeded by the data: the same scores each run, yet different draws in each subset.
    rng = np.random.default_rng([n_units, round(by_unit.sum())])
    draws = (rng.integers(n_units, size=n_units) for _ in range(N_RESAMPLES))
    return np.array([np.bincount(drawn, minlength=n_units) @ by_unit for drawn in draws])


def percentile_interval(scores: np.ndarray, n_units: int) -> list[float] | None:
    """Hesterberg's expanded percentiles, as the plain ones are too narrow for few units."""
    if n_units < 2:
        return None
    tail = ndtr(stdtrit(n_units - 1, 0.025) * np.sqrt(n_units / (n_units - 1)))
    return [float(bound) for bound in np.quantile(scores, [tail, 1 - tail])]
