"""Average the context words' vectors around each of a shard's uses."""

from sensedrift.store.folders import Files, Folder
from sensedrift.store.store import Store
from sensedrift.study.steps.second_order import Averaging, average_contexts
from sensedrift.study.word import Word

TITLE = "Random indexing"
settings = Averaging.of


def main(store: Store, given: Averaging, words: list[Word], types: Folder) -> Files:
    return average_contexts(store, words, given, types)
