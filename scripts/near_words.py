"""Find the near words of the senses of a shard's targets."""

from sensedrift.store.folders import Files, Folder
from sensedrift.store.store import Store
from sensedrift.study.steps.near_words import Substituting, find_near_words
from sensedrift.study.word import Word

TITLE = "Naming senses"
settings = Substituting.of


def main(
    store: Store,
    given: Substituting,
    words: list[Word],
    common: Folder,
    trained: Folder | None,
) -> Files:
    return find_near_words(store, words, given, common, trained)
