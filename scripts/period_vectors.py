"""Give each of a shard's uses its word's vector in its period."""

from sensedrift.store.folders import Files, Folder
from sensedrift.store.store import Store
from sensedrift.study.steps.period_vectors import LookingUp, look_up
from sensedrift.study.word import Word

TITLE = "Looking words up"
settings = LookingUp.of


def main(store: Store, given: LookingUp, words: list[Word], types: Folder) -> Files:
    return look_up(store, words, given, types)
