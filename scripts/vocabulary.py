"""Rank a corpus's words by frequency."""

from pathlib import Path

from sensedrift.models.type_vectors.vocabulary import build_vocabulary
from sensedrift.store.folders import Folder
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.planning.plan import Plan
from sensedrift.text.sentences import Corpus


class Given(Settings):
    level: str


def title(plan: Plan, level: str) -> str:
    return f"Listing {level}s"


def settings(plan: Plan, level: str) -> Given:
    return Given(level=level)


def main(store: Store, given: Given, corpus: Corpus) -> Folder:
    return store.folder(build, given, corpus)


def build(folder: Path, given: Given, corpus: Corpus) -> None:
    build_vocabulary(corpus.parts, folder, level=given.level)
