"""Cluster each of a shard's pseudowords several times, into its true number of senses."""

import pyarrow as pa

from sensedrift.models.vectors import UseVectors
from sensedrift.senses.stored import Senses, SensesHeader
from sensedrift.store.folders import Out, Shard
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.study.planning.plan import Plan
from sensedrift.uses.tables import Uses

TITLE = "Clustering"


class Given(Settings):
    runs: int
    seed: int


def settings(plan: Plan, model: str, shard: str) -> Given:
    assert plan.config.pseudowords
    return Given(runs=plan.config.pseudowords.runs, seed=plan.seed_of(model))


def main(
    job: Job, given: Given, out: Out[Senses], uses: Shard[Uses], vectors: Shard[UseVectors]
) -> None:
    for file in job.each(vectors):
        senses = set(uses[file.name].column("gold_sense")) - {None}
        job.cached(out[file.name], cluster, given, file, len(senses))


def cluster(given: Given, vectors: UseVectors, k: int) -> tuple[pa.Table, SensesHeader]:
    from sensedrift.senses.clustering import runs_table

    ids, target = vectors.column("use_id"), vectors.name.target
    table = runs_table(ids, vectors.read(), k, target=target, runs=given.runs, seed=given.seed)
    return table, SensesHeader()
