"""The clusterings, and the choice of how many senses there are."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import KMeans
from sklearn.metrics import euclidean_distances, silhouette_score

from sensedrift.clustering.gaac import gaac
from sensedrift.models.vectors import Vectors, unit

Labels = NDArray[np.integer]

GAAC_SAMPLE = 50


def kmeans(vectors: Vectors, ks: range, rng: np.random.Generator) -> Iterator[Labels]:
    """k-means, started from the centroids that GAAC finds in a sample (Schütze 1998)."""
    sample = rng.permutation(vectors)[: max(GAAC_SAMPLE, ks[-1])]
    levels = gaac(sample)
    for k in ks:
        centroids = np.array([sample[rows].mean(axis=0) for rows in levels[k]])
        yield KMeans(k, init=centroids, n_init=1, tol=0).fit_predict(vectors)


def ward(vectors: Vectors, ks: range, rng: np.random.Generator) -> Iterator[Labels]:
    tree = linkage(vectors, "ward")
    return (fcluster(tree, k, "maxclust") for k in ks)


CLUSTERINGS: dict[str, Callable[[Vectors, range, np.random.Generator], Iterator[Labels]]] = {
    "kmeans": kmeans,
    "ward": ward,
}


def find_senses(
    vectors: Vectors, method: str, *, min_senses: int = 2, max_senses: int = 10, seed: int = 0
) -> Labels:
    """Each use's sense, with the number of senses that has the best silhouette.

    Sense 0 is the commonest. The silhouette needs two senses, so there is only one just where
    the uses are too few or all alike.
    """
    vectors = unit(vectors.astype(np.float64))
    distinct = len({row.tobytes() for row in vectors.round(5) + 0.0})
    ks = range(max(2, min_senses), min(max_senses, len(vectors) - 1, distinct) + 1)
    candidates = CLUSTERINGS[method](vectors, ks, np.random.default_rng(seed)) if ks else ()
    splits = [labels for labels in candidates if labels.min() < labels.max()]
    if not splits:
        return np.zeros(len(vectors), dtype=int)
    best = splits[0]
    if len(splits) > 1:
        distances = euclidean_distances(vectors)
        best = max(
            splits, key=lambda labels: silhouette_score(distances, labels, metric="precomputed")
        )
    return _by_size(best)


def senses_apart(vectors: Vectors, cut: float) -> Labels:
    """Each use's sense, by average linkage: groups merge until they are `cut` apart on average.

    Nothing sets the number of senses, so there can be one, and a sense can be small.
    """
    if len(vectors) < 2:
        return np.zeros(len(vectors), dtype=int)
    vectors = unit(vectors.astype(np.float64))
    distances = squareform(1 - vectors @ vectors.T, checks=False).clip(min=0)
    return _by_size(fcluster(linkage(distances, "average"), cut, "distance"))


def _by_size(labels: Labels) -> Labels:
    _, first, inverse, counts = np.unique(labels, True, True, True)
    return np.argsort(np.lexsort((first, -counts)))[inverse]
