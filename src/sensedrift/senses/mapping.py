"""Where a word's uses lie: on a flat map, and relative to the other period."""

import numpy as np
from numpy.typing import NDArray

from sensedrift.models.vectors import Vectors, unit

_FITTED = 500  # uses; more would not move the axes


def flat_map(vectors: Vectors) -> Vectors:
    """The unit vectors' two principal components, scaled alike to lie within −1 to 1."""
    points = unit(vectors.astype(np.float64))
    points -= points.mean(axis=0)
    sample = points[:: len(points) // _FITTED + 1]
    _, weights = np.linalg.eigh(sample @ sample.T)
    axes = unit(weights[:, ::-1][:, :2].T @ sample)
    flat = np.pad(points @ axes.T, [(0, 0), (0, 2 - len(axes))])
    return np.asarray(flat / max(np.abs(flat).max(), 1e-3))


def strangeness(vectors: Vectors, early: NDArray[np.bool_], late: NDArray[np.bool_]) -> Vectors:
    """Each use's cosine distance to the nearest one in the other period. Outside both it is NaN."""
    nearest = np.full(len(vectors), np.nan)
    if early.any() and late.any():
        distances = 1 - unit(vectors[early]) @ unit(vectors[late]).T
        nearest[early], nearest[late] = distances.min(axis=1), distances.min(axis=0)
    return nearest
