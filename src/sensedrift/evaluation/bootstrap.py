"""95% intervals from resampling the targets."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sensedrift.evaluation.metrics import Values

Row = dict[str, Any]  # of a table of results

RESAMPLES = 1000


def estimate(metric: Callable[..., Values], *columns: Values, seed: int) -> Row:
    """A metric's value and percentile interval. Each column has an entry for each target."""
    n = len(columns[0])
    if n == 0:
        return {"n": 0, "note": "no target has both a result and gold"}
    value = float(metric(*columns))
    if np.isnan(value):
        return {"n": n, "note": "undefined, because the gold or the prediction is constant"}
    if n < 3:
        return {"n": n, "value": value, "note": "too few targets for an interval"}
    picks = np.random.default_rng(seed).integers(n, size=(RESAMPLES, n))
    return {"n": n, "value": value, **interval(metric(*(column[picks] for column in columns)))}


def estimate_mean(values: Values, *, seed: int) -> Row:
    return estimate(lambda column: column.mean(axis=-1), values, seed=seed)


def interval(draws: Values) -> dict[str, float]:
    """The central 95% of the draws, without those on which the metric is undefined."""
    low, high = np.nanpercentile(draws, [2.5, 97.5])
    return {"ci_low": low, "ci_high": high}
