"""The probability that a word gained or lost a sense, from its own uses alone."""

import numpy as np
from scipy.special import expit

from sensedrift.change.chance import deals
from sensedrift.change.documents import Documents
from sensedrift.change.measures import apd, prt
from sensedrift.models.vectors import Flags, Vectors, unit

LIKELY = 0.5  # A word that counts as changed has this much.

_NEAREST = 3
_FEWEST, _SHARE = 3, 0.1  # of a period's uses
_MOST_PER_SHIFT = 8
_OFFSET = 0.02  # so that equal uses have a logarithm
_AT_ONCE = 1000  # rows of distances


def probability(strength: float, log_odds: tuple[float, float]) -> float:
    """The probability of change, from the strength of the `evidence`."""
    intercept, slope = log_odds
    return float(expit(intercept + slope * strength))


def evidence(
    compared: Vectors, own: Vectors, late: Flags, documents: Documents, cut: float
) -> float:
    """The logarithm of the novelty beyond chance plus the own vectors' distance, in `cut`s.

    A new topic or phrase is novel too, but leaves the word's own vectors close together. Those of
    a word with many senses are always far apart, so they count only as far as their mean moves.
    """
    sides = unit(own[~late]), unit(own[late])
    distance = min(apd(*sides), _MOST_PER_SHIFT * prt(*sides))
    chance = np.mean([novelty(compared, deal, documents) for deal in deals(late.sum(), documents)])
    beyond = max(0, novelty(compared, late, documents) - chance)
    return float(np.log((_OFFSET + beyond + distance) / cut))


def novelty(vectors: Vectors, late: Flags, documents: Documents) -> float:
    """How much nearer some uses of a period are to each other than to the other period's.

    It is the mean over the tenth of which that holds most, in the period that gives more.
    """
    points = unit(vectors)
    to_early, to_late = (_distances(points, side, documents) for side in (~late, late))
    later = np.nan_to_num(to_early - to_late)
    sides = later[late], -later[~late]
    means = (np.sort(side)[-max(_FEWEST, round(_SHARE * len(side))) :].mean() for side in sides)
    return float(max(0, *means))


def _distances(points: Vectors, side: Flags, documents: Documents) -> Vectors:
    """Each use's mean distance to its nearest on that `side`, in other documents. Or else NaN."""
    means, on_side, count = [], points[side].T, min(_NEAREST, side.sum())
    for first in range(0, len(points), _AT_ONCE):
        rows = slice(first, first + _AT_ONCE)
        same = documents[rows, None] == documents[side]
        distances = np.where(same, np.inf, 1 - points[rows] @ on_side)
        nearest = np.partition(distances, count - 1)[:, :count]
        means.append(np.ma.masked_invalid(nearest).mean(axis=1).filled(np.nan))
    return np.concatenate(means)
