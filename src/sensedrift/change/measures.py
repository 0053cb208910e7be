"""Measures of graded change. A higher score is always more change."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from sensedrift import plugins
from sensedrift.models.vectors import Labels, Vectors, unit

Measure = Callable[[Vectors, Vectors], float]


def apd(early: Vectors, late: Vectors) -> float:
    """Mean cosine distance over all cross-period pairs (Giulianelli et al. 2020)."""
    # The dot product is bilinear, so averaging first gives the same number in linear time.
    return float(1 - unit(early).mean(axis=0) @ unit(late).mean(axis=0))


def prt(early: Vectors, late: Vectors) -> float:
    """Cosine distance between the periods' mean vectors. It ranks as the thesis's COS does."""
    return float(1 - unit(early.mean(axis=0)) @ unit(late.mean(axis=0)))


def amd(early: Vectors, late: Vectors) -> float:
    """Mean distance to the nearest use in the other period (Goworek and Dubossarsky 2026)."""
    distances = 1 - unit(early) @ unit(late).T
    return float((distances.min(axis=0).mean() + distances.min(axis=1).mean()) / 2)


def samd(early: Vectors, late: Vectors) -> float:
    """Mean distance of the best one-to-one matching (Goworek and Dubossarsky 2026).

    The larger period is thinned evenly to the smaller one's size, as often as it takes to match
    each of its uses. Matching just its nearest ones would overlook a sense that it alone has.
    """
    from scipy.optimize import linear_sum_assignment  # Planning a run need not load it.

    fewer, more = sorted((early, late), key=len)
    distances, rounds = 1 - unit(fewer) @ unit(more).T, math.ceil(len(more) / len(fewer))
    spread = np.arange(rounds * len(fewer)) * len(more) // (rounds * len(fewer))
    thinned = (distances[:, spread[first::rounds]] for first in range(rounds))
    return float(np.mean([part[linear_sum_assignment(part)] for part in thinned]))


MEASURES: dict[str, Measure] = {measure.__name__: measure for measure in (apd, prt, amd, samd)}
BY_NEIGHBOURS = ("amd", "samd")  # In a smaller sample, the nearest use is further away.


def measure_named(name: str) -> Measure:
    return MEASURES.get(name) or plugins.load("measures", name)


def sense_counts(early: Labels, late: Labels) -> NDArray[np.intp]:
    """A row for each period, a column for each sense."""
    senses = max(early.max(), late.max()) + 1
    return np.array([np.bincount(period, minlength=senses) for period in (early, late)])


def jsd(early: Labels, late: Labels) -> float:
    """Jensen–Shannon distance between the periods' sense distributions, in base 2."""
    counts = sense_counts(early, late)
    shares = counts / counts.sum(axis=1, keepdims=True)
    ratio = np.divide(shares, shares.mean(axis=0), out=np.ones_like(shares), where=shares > 0)
    return float(np.sqrt(max(0, (shares * np.log2(ratio)).sum() / 2)))
