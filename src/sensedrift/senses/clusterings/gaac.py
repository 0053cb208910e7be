"""Group-average agglomerative clustering (Cutting et al. 1992)."""

import numpy as np

from sensedrift.models.vectors import Vectors


def gaac(vectors: Vectors) -> dict[int, list[list[int]]]:
    """For each k, the rows in each of k clusters of unit vectors.

    Each step merges the two clusters whose union has the highest mean cosine between its
    members. That is not average linkage, which looks only at pairs across the two.
    """
    members = [[row] for row in range(len(vectors))]
    sums = vectors.astype(np.float64) @ vectors.T  # of the cosines between two clusters' members
    sizes = np.ones(len(vectors))
    levels = {len(members): list(members)}
    while len(members) > 1:
        n, within = sizes[:, None] + sizes, sums.diagonal()
        mean_cosine = (within[:, None] + within + 2 * sums - n) / (n * (n - 1))
        np.fill_diagonal(mean_cosine, -np.inf)
        a, b = sorted(divmod(int(mean_cosine.argmax()), len(members)))
        sums[a] += sums[b]
        sums[:, a] += sums[:, b]
        sizes[a] += sizes[b]
        sums, sizes = np.delete(np.delete(sums, b, 0), b, 1), np.delete(sizes, b)
        members[a] = members[a] + members.pop(b)
        levels[len(members)] = list(members)
    return levels
