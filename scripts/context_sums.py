"""Sum the type vectors around each of a shard's uses."""

from sensedrift.store.folders import Files, Folder
from sensedrift.store.store import Store
from sensedrift.study.steps.context_sums import Summing, sum_contexts
from sensedrift.study.word import Word

TITLE = "Summing contexts"
settings = Summing.of


def main(
    store: Store, given: Summing, words: list[Word], types: Folder, idf: Folder | None
) -> Files:
    return sum_contexts(store, words, given, types, idf)
