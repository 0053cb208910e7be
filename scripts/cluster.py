"""Group the uses of a shard's targets into senses."""

from sensedrift.store.folders import Files
from sensedrift.store.store import Store
from sensedrift.study.steps.cluster import Grouping, cluster
from sensedrift.study.word import Word

TITLE = "Clustering"
settings = Grouping.of


def main(store: Store, given: Grouping, words: list[Word]) -> Files:
    return cluster(store, words, given)
