"""The probability that a word gained or lost a sense, from its own uses alone."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from sensedrift.change.documents import Documents
from sensedrift.models.vectors import Vectors, unit

Flags = NDArray[np.bool_]

LIKELY = 0.5  # A word that counts as changed has this much.
# The intercept and the slope by the model's size, from benchmarks/fitting.py.
_LOG_ODDS = {"base": (3.42, 2.07), "small": (3.36, 1.78)}

_NEAREST = 3
_FEWEST, _SHARE = 3, 0.1  # of a period's uses
_FLOOR = 0.02
_STRAY = 0.25  # of a sense's uses, at most, lie in the period that lacks it
_AT_ONCE = 1000  # rows of distances


def probability(
    vectors: Vectors, late: Flags, documents: Documents, unknown: Flags, size: str
) -> float:
    """`unknown` are the uses of a sense that the model does not know."""
    intercept, slope = _LOG_ODDS[size]
    return with_floor(expit(intercept + slope * evidence(vectors, late, documents)), late[unknown])


def with_floor(probability: float, late: Flags) -> float:
    """Given which uses of an unknown sense are `late`.

    The model puts those too near the others. By people's judgments, about half of the words with
    such a sense changed.
    """
    one_sided = len(late) >= _FEWEST and not _STRAY < late.mean() < 1 - _STRAY
    return float(max(probability, LIKELY * one_sided))


def evidence(vectors: Vectors, late: Flags, documents: Documents) -> float:
    return float(np.log(_FLOOR + novelty(vectors, late, documents)))


def novelty(vectors: Vectors, late: Flags, documents: Documents) -> float:
    """How much nearer some uses of a period are to each other than to the other period's.

    It is the mean over the tenth of which that holds most, in the period that gives more.
    """
    points = unit(vectors)
    to_early, to_late = (_distances(points, side, documents) for side in (~late, late))
    later = np.nan_to_num(to_early - to_late)
    means = (
        np.sort(side)[-max(_FEWEST, round(_SHARE * len(side))) :].mean()
        for side in (later[late], -later[~late])
    )
    return float(max(0, *means))


def _distances(points: Vectors, side: Flags, documents: Documents) -> Vectors:
    """Each use's mean distance to its nearest on that `side`, in other documents. Or else NaN."""
    found, others, count = [], points[side].T, min(_NEAREST, side.sum())
    for first in range(0, len(points), _AT_ONCE):
        rows = slice(first, first + _AT_ONCE)
        same = documents[rows, None] == documents[side]
        distances = np.where(same, np.inf, 1 - points[rows] @ others)
        nearest = np.partition(distances, count - 1)[:, :count]
        found.append(np.ma.masked_invalid(nearest).mean(axis=1).filled(np.nan))
    return np.concatenate(found)
