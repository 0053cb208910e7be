"""k-means, started from the centroids that GAAC finds in a sample (Schütze 1998)."""

from collections.abc import Iterator

import numpy as np
from sklearn.cluster import KMeans

from sensedrift.models.vectors import Labels, Vectors
from sensedrift.senses.choosing import by_silhouette
from sensedrift.senses.clusterings.gaac import gaac

GAAC_SAMPLE = 50


def senses(vectors: Vectors, *, max_senses: int, seed: int, **_: object) -> Labels:
    return by_silhouette(kmeans, vectors, max_senses=max_senses, seed=seed)


def kmeans(vectors: Vectors, ks: range, rng: np.random.Generator) -> Iterator[Labels]:
    sample = rng.permutation(vectors)[: max(GAAC_SAMPLE, ks[-1])]
    levels = gaac(sample)
    for k in ks:
        centroids = np.array([sample[rows].mean(axis=0) for rows in levels[k]])
        yield KMeans(k, init=centroids, n_init=1, tol=0).fit_predict(vectors)
