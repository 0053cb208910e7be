"""Measures of graded change. A higher score is always more change."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from sensedrift.models.vectors import Vectors, unit

Senses = NDArray[np.integer]


def apd(early: Vectors, late: Vectors) -> float:
    """Mean cosine distance over all cross-period pairs (Giulianelli et al. 2020)."""
    # The dot product is bilinear, so averaging first gives the same number in linear time.
    return float(1 - unit(early).mean(axis=0) @ unit(late).mean(axis=0))


def prt(early: Vectors, late: Vectors) -> float:
    """Cosine distance between the periods' mean vectors. It ranks as the thesis's COS does."""
    return float(1 - unit(early.mean(axis=0)) @ unit(late.mean(axis=0)))


MEASURES: dict[str, Callable[[Vectors, Vectors], float]] = {"apd": apd, "prt": prt}


def sense_counts(early: Senses, late: Senses) -> NDArray[np.intp]:
    """A row for each period, a column for each sense."""
    senses = max(early.max(), late.max()) + 1
    return np.array([np.bincount(period, minlength=senses) for period in (early, late)])


def jsd(early: Senses, late: Senses) -> float:
    """Jensen–Shannon distance between the periods' sense distributions, in base 2."""
    counts = sense_counts(early, late)
    shares = counts / counts.sum(axis=1, keepdims=True)
    ratio = np.divide(shares, shares.mean(axis=0), out=np.ones_like(shares), where=shares > 0)
    return float(np.sqrt(max(0, (shares * np.log2(ratio)).sum() / 2)))
