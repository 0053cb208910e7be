"""Join several models' vectors for a shard."""

from sensedrift.store.folders import Files
from sensedrift.store.store import Store
from sensedrift.study.steps.concatenate import Joining, join
from sensedrift.study.word import Word

TITLE = "Joining"
settings = Joining.of


def main(store: Store, given: Joining, words: list[Word]) -> Files:
    return join(store, words, given)
