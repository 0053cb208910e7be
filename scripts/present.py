"""Write out the rows and the page of each of a shard's words."""

from sensedrift.store.folders import Files
from sensedrift.store.store import Store
from sensedrift.study.steps.present import Presenting, present
from sensedrift.study.word import Word

TITLE = "Writing rows and pages"
settings = Presenting.of


def main(store: Store, given: Presenting, words: list[Word]) -> Files:
    return present(store, words, given)
