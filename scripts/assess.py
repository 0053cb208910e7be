"""Test a shard's targets, look for confounds, and find the senses that moved."""

from sensedrift.change.discovery.choosing import Choice
from sensedrift.store.folders import Files, Folder
from sensedrift.store.store import Store
from sensedrift.study.steps.assess import Assessing, assess
from sensedrift.study.word import Word

TITLE = "Testing"
settings = Assessing.of


def main(store: Store, given: Assessing, words: list[Word], discovered: Folder | None) -> Files:
    return assess(store, words, given, Choice.read(discovered).ranked)
