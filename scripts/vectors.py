"""Gather one model's vectors for a shard: standardised if there is a sample, and none excluded."""

from sensedrift.store.folders import Files, Folder
from sensedrift.store.store import Store
from sensedrift.study.steps.vectors import Gathering, gather
from sensedrift.study.word import Word

TITLE = "Gathering vectors"
settings = Gathering.of


def main(store: Store, given: Gathering, words: list[Word], sample: Folder | None) -> Files:
    return gather(store, words, given, sample)
