"""Write the uses of a shard's targets and planted words."""

from sensedrift.change.discovery.choosing import Choice
from sensedrift.store.folders import Files, Folder
from sensedrift.store.store import Store
from sensedrift.study.steps.uses import Finding, find
from sensedrift.text.sentences import Corpus

TITLE = "Finding uses"
settings = Finding.of


def main(store: Store, given: Finding, corpus: Corpus, discovered: Folder | None) -> Files:
    choice = Choice.read(discovered)
    return find(store, given.words(choice), given, corpus, choice)
