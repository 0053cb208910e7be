"""Each use's nearest uses, whatever their period."""

import math

import numpy as np
from scipy.sparse import csr_array

from sensedrift.models.vectors import Vectors, unit

_AT_ONCE = 1000  # rows of distances


def neighbour_graph(vectors: Vectors) -> csr_array:
    """A graph in which each of n rows has a 1 for its √n nearest others. It needs n ≥ 2."""
    points, n = unit(vectors.astype(np.float32)), len(vectors)
    k, nearest = math.isqrt(n - 1), []
    for first in range(0, n, _AT_ONCE):
        distances = -points[first : first + _AT_ONCE] @ points.T
        np.fill_diagonal(distances[:, first:], np.inf)
        nearest.append(distances.argpartition(k - 1)[:, :k].flatten())
    return csr_array((np.ones(n * k), np.concatenate(nearest), np.arange(n + 1) * k), (n, n))
