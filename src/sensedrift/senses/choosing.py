"""The choice of how many senses there are, and their order."""

from collections.abc import Callable, Iterator

import numpy as np
from sklearn.metrics import euclidean_distances, silhouette_score

from sensedrift.models.vectors import Labels, Vectors, unit

Splits = Callable[[Vectors, range, np.random.Generator], Iterator[Labels]]  # one for each k


def by_silhouette(
    split: Splits, vectors: Vectors, *, min_senses: int = 2, max_senses: int = 10, seed: int = 0
) -> Labels:
    """Each use's sense, with the number of senses that has the best silhouette.

    The silhouette needs two senses, so there is only one just where the uses are too few or all
    alike.
    """
    vectors = unit(vectors.astype(np.float64))
    distinct = len({row.tobytes() for row in vectors.round(5) + 0.0})
    ks = range(max(2, min_senses), min(max_senses, len(vectors) - 1, distinct) + 1)
    candidates = split(vectors, ks, np.random.default_rng(seed)) if ks else ()
    splits = [labels for labels in candidates if labels.min() < labels.max()]
    if not splits:
        return np.zeros(len(vectors), dtype=int)
    best = splits[0]
    if len(splits) > 1:
        distances = euclidean_distances(vectors)
        best = max(
            splits, key=lambda labels: silhouette_score(distances, labels, metric="precomputed")
        )
    return by_size(best)


def sums_by(points: Vectors, labels: Labels, count: int = 0) -> Vectors:
    """Sum the points by label, into at least `count` rows."""
    sums = np.zeros((max(count, labels.max(initial=-1) + 1), points.shape[1]))
    np.add.at(sums, labels, points)
    return sums


def means_by(points: Vectors, labels: Labels, count: int = 0) -> Vectors:
    sizes = np.bincount(labels, minlength=count).clip(1)
    return np.asarray(sums_by(points, labels, count) / sizes[:, None])


def by_size(labels: Labels) -> Labels:
    """Renumber the senses by size, so that sense 0 is the commonest."""
    _, first, inverse, counts = np.unique(labels, True, True, True)
    return np.argsort(np.lexsort((first, -counts)))[inverse]
