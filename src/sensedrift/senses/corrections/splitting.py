"""Which of a sense's uses go along with some that the user took out of it."""

import numpy as np
from scipy.special import expit, logit

from sensedrift.models.vectors import Flags, Labels, Vectors
from sensedrift.senses.choosing import means_by

_ROUNDS, _FITTING = 5, 30  # of k-means, and of expectation maximisation
_PLAIN = 4  # standard deviations between two heaps
_FEW = 0.1  # of a sense's uses


def nearest_mean(points: Vectors, known: Labels) -> Labels:
    """Each use's group by k-means, which starts from the `known` ones and keeps them."""
    groups = known
    for _ in range(_ROUNDS):
        means = means_by(points[groups >= 0], groups[groups >= 0])
        nearest = np.argmax(points @ means.T - (means**2).sum(axis=1) / 2, axis=1)
        groups = np.where(known >= 0, known, nearest)
    return groups


def going_along(points: Vectors, taken: Vectors, fewest: int = 0) -> Flags:
    """Flag the uses in a heap with the `taken` ones, on the line from the sense's mean to theirs.

    Unless there are plainly two heaps, few go: a user can take more, and cannot see what went.
    The `fewest` that lie furthest along the line go in any case.
    """
    centre, count = points.mean(axis=0), len(taken)
    axis = (offsets := taken - centre).mean(axis=0)
    places, end = (points - centre) @ axis, float(axis @ axis)
    # Each taken use pulls the axis towards itself, so it is placed on that of the others.
    fair = (count**2 * end - (offsets**2).sum()) / max(1, count * (count - 1))
    heap = max(fair, end / 2)
    chances, gap = _two_heaps(places, heap, np.where(places > heap / 2, 0.99, 0.01), most=0.95)
    if gap <= _PLAIN:
        chances, _ = _two_heaps(places, heap, np.full(len(places), _FEW), most=0.5)
        chances *= places > end / 2
    chances[np.argsort(-places)[: max(0, fewest)]] = 1
    return np.asarray(chances > 0.5)


def _two_heaps(
    places: Vectors, heap: float, chances: Vectors, most: float
) -> tuple[Vectors, float]:
    """Fit two Gaussians of one variance, of which one lies at `heap` and has at `most` a share.

    The results are each place's chance of that one, and their gap in standard deviations.
    """
    for _ in range(_FITTING):
        share = np.clip(chances.mean(), 1e-3, most)
        rest = np.average(places, weights=1 - chances + 1e-9)
        to_heap, to_rest = (places - heap) ** 2, (places - rest) ** 2
        variance = np.mean(chances * to_heap + (1 - chances) * to_rest) + 1e-12
        chances = expit(logit(share) + (to_rest - to_heap) / (2 * variance))
    return chances, float((heap - rest) / variance**0.5)
