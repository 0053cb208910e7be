"""Write every occurrence of a shard's words, in blocks."""

from sensedrift.store.folders import Files
from sensedrift.store.store import Store
from sensedrift.study.steps.occurrences import Listing, list_occurrences
from sensedrift.study.word import Word
from sensedrift.text.sentences import Corpus

TITLE = "Finding every occurrence"
settings = Listing.of


def main(store: Store, given: Listing, words: list[Word], corpus: Corpus) -> Files:
    return list_occurrences(store, words, given, corpus)
