"""Choose the context words for random indexing, and give each its vector."""

from pathlib import Path

from sensedrift.config.kinds.random_indexing import RandomIndexing
from sensedrift.models.second_order import context_vectors, context_words_for
from sensedrift.models.type_vectors.blocks import Matrix
from sensedrift.models.type_vectors.store import save_type_vectors
from sensedrift.store.folders import Folder, Role
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import words_in

TITLE = "Choosing context words"


class Given(Settings):
    model: RandomIndexing
    seed: int


def settings(plan: Plan, model: str) -> Given:
    keys = plan.model_of(model, RandomIndexing).model_copy(update={"standardize": False})
    return Given(model=keys, seed=plan.seed_of(model))


def main(
    store: Store, given: Given, uses: list[Folder], counts: list[Folder], vocabulary: Folder
) -> Folder:
    targets = (word for word in store.each(words_in(uses=uses)) if word.name.role == Role.TARGET)
    samples = (word.sample.read() for word in targets)
    words, chosen = context_words_for(samples, vocabulary.path, given.model)
    matrix = Matrix([folder.path for folder in counts])
    return store.folder(build, words, chosen, matrix, given.model.dimensions, given.seed)


def build(
    folder: Path, words: list[str], chosen: list[str], counts: Matrix, dimensions: int, seed: int
) -> None:
    save_type_vectors(folder, chosen, context_vectors(words, chosen, counts, dimensions, seed))
