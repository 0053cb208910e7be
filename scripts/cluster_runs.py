"""Cluster each of a shard's pseudowords several times, into its true number of senses."""

import pyarrow as pa

from sensedrift.models.vectors import UseVectors
from sensedrift.senses.stored import Senses, SensesHeader
from sensedrift.store.folders import Files, placed
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.looping import word_by_word
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word

TITLE = "Clustering"


class Given(Settings):
    runs: int
    seed: int


def settings(plan: Plan, model: str, shard: str) -> Given:
    assert plan.config.pseudowords
    return Given(runs=plan.config.pseudowords.runs, seed=plan.seed_of(model))


def main(store: Store, given: Given, words: list[Word]) -> Files:
    return runs(store, words, given)


@word_by_word
def runs(store: Store, word: Word, given: Given) -> Files:
    senses = set(word.sample.column("gold_sense")) - {None}
    return placed([store.cached(Senses, word.name, cluster, given, word.embedded, len(senses))])


def cluster(given: Given, vectors: UseVectors, k: int) -> tuple[pa.Table, SensesHeader]:
    from sensedrift.senses.clustering import runs_table

    ids, target = vectors.column("use_id"), vectors.name.target
    table = runs_table(ids, vectors.read(), k, target=target, runs=given.runs, seed=given.seed)
    return table, SensesHeader()
