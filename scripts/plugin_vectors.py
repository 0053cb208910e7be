"""Pass a shard's uses through a model that needs nothing but their text."""

from sensedrift.store.folders import Files
from sensedrift.store.store import Store
from sensedrift.study.steps.plugin_vectors import Plugged, pass_through
from sensedrift.study.word import Word

TITLE = "Reading the uses"
settings = Plugged.of


def main(store: Store, given: Plugged, words: list[Word]) -> Files:
    return pass_through(store, words, given)
