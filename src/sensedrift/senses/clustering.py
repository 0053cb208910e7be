"""A target's table of senses."""

from collections.abc import Iterable
from importlib import import_module

import numpy as np
import pyarrow as pa

from sensedrift.models.vectors import Vectors, present
from sensedrift.naming import stable_seed
from sensedrift.senses.choosing import by_silhouette, by_size
from sensedrift.senses.clusterings.kmeans import kmeans


def clusterings_table(
    use_ids: list[str],
    vectors: Vectors,
    periods: list[str] | None,
    *,
    methods: Iterable[str],
    target: str,
    max_senses: int,
    cut: float | None = None,
    seed: int,
    one_sense: bool = False,
    masked: Vectors | None = None,
) -> pa.Table:
    """A column for each clustering of all periods together. A use without a vector gets null.

    Given each use's period, `<clustering>_per_period` also clusters each period alone. A clustering
    that lacks what it needs, such as a `cut`, gets no column. Vectors that differ by period alone
    have `one_sense`.
    """
    has = present(vectors)
    vectors = np.ones((len(has), 1)) if one_sense else vectors
    scopes = {"": [has]}
    if periods:
        scopes["_per_period"] = [has & (np.array(periods) == period) for period in set(periods)]
    columns = {"use_id": pa.array(use_ids, pa.string())}
    given = {"cut": cut, "max_senses": max_senses, "seed": stable_seed(seed, target)}
    for method in methods:
        cluster = import_module(f"sensedrift.senses.clusterings.{method}").senses
        for suffix, groups in scopes.items():
            by_group = [
                cluster(vectors[rows], masked=None if masked is None else masked[rows], **given)
                for rows in groups
            ]
            if all(senses is not None for senses in by_group):
                labels = np.zeros(len(use_ids), dtype=np.int32)
                for rows, senses in zip(groups, by_group, strict=True):
                    labels[rows] = by_size(np.asarray(senses))
                columns[method + suffix] = pa.array(labels, mask=~has)
    return pa.table(columns)


def runs_table(
    use_ids: list[str], vectors: Vectors, k: int, *, target: str, runs: int, seed: int
) -> pa.Table:
    """A column for each run of k-means with k senses. Each starts from another sample."""
    has, columns = present(vectors), {"use_id": pa.array(use_ids, pa.string())}
    for run in range(runs):
        labels = np.zeros(len(use_ids), dtype=np.int32)
        labels[has] = by_silhouette(
            kmeans, vectors[has], min_senses=k, max_senses=k, seed=stable_seed(seed, target, run)
        )
        columns[f"run_{run}"] = pa.array(labels, mask=~has)
    return pa.table(columns)
