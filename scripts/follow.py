"""Apply the user's acts to the senses of a shard's targets."""

from sensedrift.senses.corrections.stored import write_notes
from sensedrift.store.folders import Files, Output
from sensedrift.store.store import Store
from sensedrift.study.steps.follow import Following, follow, replay_warnings
from sensedrift.study.word import Word

TITLE = "Following your labels"
settings = Following.of


def main(store: Store, given: Following, out: Output, words: list[Word]) -> Files:
    files = follow(store, words, given)
    write_notes(out.path, list(replay_warnings(words, files)))
    return files
