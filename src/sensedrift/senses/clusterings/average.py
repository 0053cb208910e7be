"""Average linkage: groups merge until they are a given distance apart."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from sensedrift.models.vectors import Labels, Vectors, unit
from sensedrift.senses.choosing import by_size, sums_by
from sensedrift.senses.comparing import with_masked

JOINED_CUT = 0.9  # of the cut. Smoothed masked vectors lie closer together than the word's own.
_ROUNDS = 10
_FEWEST, _SMALLEST = 3, 0.1  # A sense has so many uses, or such a share.


def senses(
    vectors: Vectors, *, cut: float | None, masked: Vectors | None = None, **_: object
) -> Labels | None:
    if not cut:
        return None
    if masked is None or len(vectors) < 2:
        return senses_apart(vectors, cut)
    joined, cut = with_masked(vectors, masked).astype(np.float64), JOINED_CUT * cut
    return without_strays(joined, settled(joined, senses_apart(joined, cut), cut))


def senses_apart(vectors: Vectors, cut: float) -> Labels:
    """Cut the tree at a distance. So there can be just one sense, and a sense can be small."""
    if len(vectors) < 2:
        return np.zeros(len(vectors), dtype=int)
    vectors = unit(vectors.astype(np.float64))
    distances = squareform(1 - vectors @ vectors.T, checks=False).clip(min=0)
    return by_size(fcluster(linkage(distances, "average"), cut, "distance"))


def settled(points: Vectors, labels: Labels, cut: float) -> Labels:
    """Correlation clustering (Bansal et al. 2004), by which people's ratings become senses too.

    Two uses attract each other by the cut less their distance. Each use in turn moves to the sense
    that attracts it most, which undoes early merges that the tree cannot.
    """
    labels, sums, sizes = labels.copy(), sums_by(points, labels), np.bincount(labels)
    for _ in range(_ROUNDS):
        before = labels.copy()
        for row, point in enumerate(points):
            sums[labels[row]] -= point
            sizes[labels[row]] -= 1
            labels[row] = np.argmax(sums @ point - (1 - cut) * sizes)
            sums[labels[row]] += point
            sizes[labels[row]] += 1
        if (labels == before).all():
            break
    return by_size(labels)


def without_strays(points: Vectors, labels: Labels) -> Labels:
    """Move the uses of tiny groups to the nearest sense."""
    sizes = np.bincount(labels)
    senses = np.flatnonzero(sizes >= min(_FEWEST, _SMALLEST * len(labels), sizes.max()))
    nearest = senses[np.argmax(points @ unit(sums_by(points, labels)[senses]).T, axis=1)]
    return np.where(np.isin(labels, senses), labels, nearest)
