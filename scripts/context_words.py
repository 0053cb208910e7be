"""Choose the context words for random indexing, and give each its vector."""

from pathlib import Path

import pandas as pd

from sensedrift.config.kinds.random_indexing import RandomIndexing
from sensedrift.models.second_order import (
    choose_context_words,
    index_vectors,
    neighbour_means,
    words_around,
)
from sensedrift.models.type_vectors.blocks import Matrix
from sensedrift.models.type_vectors.store import save_type_vectors
from sensedrift.models.type_vectors.vocabulary import frequent_words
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
    own = plan.model_of(model, RandomIndexing).model_copy(update={"standardize": False})
    return Given(model=own, seed=plan.seed_of(model))


def main(
    store: Store, given: Given, uses: list[Folder], counts: list[Folder], vocabulary: Folder
) -> Folder:
    model = given.model
    table = frequent_words(vocabulary.path, vocabulary=model.vocabulary, min_count=model.min_count)
    words = table.to_pandas().set_index("word")["count"]
    targets = (word for word in store.each(words_in(uses=uses)) if word.name.role == Role.TARGET)
    around = (words_around(word.sample.read(), model.level, model.context) for word in targets)
    chosen = choose_context_words(
        words, around, associated=model.associated, frequent=model.frequent
    )
    matrix = Matrix([folder.path for folder in counts])
    return store.folder(build, list(words.index), chosen, matrix, model.dimensions, given.seed)


def build(
    folder: Path, words: list[str], chosen: list[str], counts: Matrix, dimensions: int, seed: int
) -> None:
    rows, index = pd.Index(words).get_indexer(chosen), index_vectors(words, dimensions, seed)
    save_type_vectors(folder, chosen, neighbour_means(rows, counts, index))
