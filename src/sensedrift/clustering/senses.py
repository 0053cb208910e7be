"""A target's table of senses."""

from functools import partial

import numpy as np
import pyarrow as pa

from sensedrift.clustering.methods import CLUSTERINGS, find_senses, senses_apart
from sensedrift.models.vectors import Vectors, present
from sensedrift.naming import stable_seed


def senses_table(
    use_ids: list[str],
    vectors: Vectors,
    periods: list[str] | None,
    *,
    target: str,
    max_senses: int,
    cut: float | None = None,
    seed: int,
) -> pa.Table:
    """A column for each clustering of all periods together. A use without a vector gets null.

    Given each use's period, `<clustering>_per_period` also clusters each period alone.
    Average linkage needs a `cut`.
    """
    has = present(vectors)
    scopes = {"": [has]}
    if periods:
        scopes["_per_period"] = [has & (np.array(periods) == period) for period in set(periods)]
    columns = {"use_id": pa.array(use_ids, pa.string())}
    by_silhouette = partial(find_senses, max_senses=max_senses, seed=stable_seed(seed, target))
    methods = {name: partial(by_silhouette, method=name) for name in CLUSTERINGS}
    if cut:
        methods["average"] = partial(senses_apart, cut=cut)
    for method, cluster in methods.items():
        for suffix, groups in scopes.items():
            labels = np.zeros(len(use_ids), dtype=np.int32)
            for rows in groups:
                labels[rows] = cluster(vectors[rows])
            columns[method + suffix] = pa.array(labels, mask=~has)
    return pa.table(columns)


def runs_table(
    use_ids: list[str], vectors: Vectors, k: int, *, target: str, runs: int, seed: int
) -> pa.Table:
    """A column for each run of k-means with k senses. Each starts from another sample."""
    has, columns = present(vectors), {"use_id": pa.array(use_ids, pa.string())}
    for run in range(runs):
        labels = np.zeros(len(use_ids), dtype=np.int32)
        labels[has] = find_senses(
            vectors[has], "kmeans", min_senses=k, max_senses=k, seed=stable_seed(seed, target, run)
        )
        columns[f"run_{run}"] = pa.array(labels, mask=~has)
    return pa.table(columns)
