"""Train word2vec on a corpus."""

from pathlib import Path

from sensedrift.config.kinds.word2vec import Word2Vec
from sensedrift.store.folders import Folder
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.planning.plan import Plan

TITLE = "Training"


class Given(Settings):
    dimensions: int
    window: int
    epochs: int
    workers: int
    vocabulary: int
    min_count: int
    seed: int


def settings(plan: Plan, model: str) -> Given:
    return Given.pick(plan.model_of(model, Word2Vec), seed=plan.seed_of(model))


def main(store: Store, given: Given, vocabulary: Folder) -> Folder:
    return store.folder(build, store, given, vocabulary)


def build(folder: Path, store: Store, given: Given, vocabulary: Folder) -> None:
    from sensedrift.models.type_vectors.word2vec import train

    def progress(epoch: int) -> None:
        store.report(f"{epoch} of {given.epochs} epochs")

    keys = dict(given) | {"workers": min(given.workers, store.threads)}
    train(vocabulary.path, folder, **keys, progress=progress)
