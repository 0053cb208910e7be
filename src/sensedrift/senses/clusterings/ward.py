"""Ward's agglomerative clustering."""

from collections.abc import Iterator

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from sensedrift.models.vectors import Labels, Vectors
from sensedrift.senses.choosing import by_silhouette


def senses(vectors: Vectors, *, max_senses: int, **_: object) -> Labels:
    return by_silhouette(ward, vectors, max_senses=max_senses)


def ward(vectors: Vectors, ks: range, rng: np.random.Generator) -> Iterator[Labels]:
    tree = linkage(vectors, "ward")
    return (fcluster(tree, k, "maxclust") for k in ks)
