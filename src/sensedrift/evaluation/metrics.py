"""The metrics. Those over targets work along the last axis, so a bootstrap is one call."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import linear_sum_assignment
from scipy.special import entr
from scipy.stats import rankdata
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix

Values = NDArray[np.float64]


def spearman(gold: Values, predicted: Values) -> Values:
    """Spearman's rank correlation. NaN where either side is constant."""
    a, b = (rankdata(values, axis=-1) - (values.shape[-1] + 1) / 2 for values in (gold, predicted))
    return _ratio((a * b).sum(axis=-1), np.sqrt((a * a).sum(axis=-1) * (b * b).sum(axis=-1)))


def correlation_of_sums(*moments: Values) -> Values:
    """Pearson's correlation, from each target's count and its sums of x, y, x², y² and xy."""
    n, x, y, xx, yy, xy = (moment.sum(axis=-1) for moment in moments)
    return _ratio(n * xy - x * y, np.sqrt(((n * xx - x * x) * (n * yy - y * y)).clip(0)))


def f1(gold: Values, predicted: Values) -> Values:
    """F1 for the class "changed". NaN where neither side has a changed word."""
    return _ratio(2 * (gold * predicted).sum(axis=-1), (gold + predicted).sum(axis=-1))


def accuracy(gold: Values, predicted: Values) -> Values:
    return np.asarray((gold == predicted).mean(axis=-1))


def ari(gold: ArrayLike, predicted: ArrayLike) -> float:
    """The adjusted Rand index."""
    return float(adjusted_rand_score(gold, predicted))


def acc(gold: ArrayLike, predicted: ArrayLike) -> float:
    """The share of uses that the best one-to-one mapping of senses gets right."""
    table = contingency_matrix(gold, predicted)
    return float(table[linear_sum_assignment(table, maximize=True)].sum() / table.sum())


def v_measure(gold: NDArray[np.integer], predicted: NDArray[np.integer]) -> float:
    """The harmonic mean of homogeneity and completeness (Rosenberg and Hirschberg 2007)."""
    # A sweep over k calls this very often, and scikit-learn's checks its input each time.
    both = gold * (predicted.max() + 1) + predicted
    a, b, joint = (_entropy(labels) for labels in (gold, predicted, both))
    return max(0, 2 * (a + b - joint) / (a + b)) if a + b else 1


def weighted_mean(values: Values, weights: Values) -> Values:
    return _ratio((values * weights).sum(axis=-1), weights.sum(axis=-1))


def _entropy(labels: NDArray[np.integer]) -> float:
    return float(entr(np.bincount(labels) / len(labels)).sum())


def _ratio(above: Values, below: Values) -> Values:
    return np.asarray(above / np.where(below > 0, below, np.nan))
