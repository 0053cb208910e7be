"""Give every occurrence a sense, and count and date the senses."""

from sensedrift.store.folders import Files
from sensedrift.store.store import Store
from sensedrift.study.steps.count import Counting, count
from sensedrift.study.word import Word

TITLE = "Counting senses"
settings = Counting.of


def main(store: Store, given: Counting, words: list[Word]) -> Files:
    return count(store, words, given)
