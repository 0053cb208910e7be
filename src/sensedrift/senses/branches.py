"""The tree inside a sense."""

import numpy as np
from scipy.cluster.hierarchy import linkage

from sensedrift.models.vectors import Flags, Vectors

_FEWEST, _SMALLEST = 5, 0.1  # uses, and share, on each side of a branch
_IN_THE_TREE = 1000  # uses. Any others go with their nearest.


def branches(points: Vectors) -> Flags:
    """A row for each sizable branch of Ward's tree, with the unit vectors that lie in it."""
    if (n := len(points)) < 2 * _FEWEST:
        return np.zeros((0, n), bool)
    leaves = points[:: -(-n // _IN_THE_TREE)]
    inside = list(np.eye(len(leaves), dtype=bool))
    for a, b in linkage(leaves, "ward")[:-1, :2].astype(int):
        inside.append(inside[a] | inside[b])
    groups = np.array(inside)
    if len(leaves) < n:
        groups = groups[:, np.argmax(points @ leaves.T, axis=1)]
    smaller = np.minimum(groups.sum(axis=1), n - groups.sum(axis=1))
    return np.asarray(groups[smaller >= max(_FEWEST, _SMALLEST * n)])
