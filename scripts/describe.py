"""Describe the senses of a shard's targets."""

from sensedrift.store.folders import Files, Folder
from sensedrift.store.store import Store
from sensedrift.study.steps.describe import Describing, describe
from sensedrift.study.word import Word

TITLE = "Describing senses"
settings = Describing.of


def main(store: Store, given: Describing, words: list[Word], trained: Folder | None) -> Files:
    return describe(store, words, given, trained)
