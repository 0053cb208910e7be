"""Average the context words' vectors around each of a word's uses."""

from typing import Self

from sensedrift.config.kinds.random_indexing import RandomIndexing
from sensedrift.models.context_sum import contexts_of
from sensedrift.models.second_order import second_order
from sensedrift.models.type_vectors.store import TypeVectors
from sensedrift.models.vectors import UseVectors, VectorsHeader, vectors_table
from sensedrift.store.folders import Files, Folder, placed
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.looping import in_one_pass
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word


class Averaging(Settings):
    level: str
    context: int
    seed: int

    @classmethod
    def of(cls, plan: Plan, model: str, shard: str) -> Self:
        keys = plan.model_of(model, RandomIndexing)
        return cls(level=keys.level, context=keys.context, seed=plan.seed_of(model))


@in_one_pass
def average_contexts(store: Store, words: list[Word], given: Averaging, types: Folder) -> Files:
    model, files = TypeVectors.load(types.path), []
    for word in store.each(words):
        ids, contexts = contexts_of(word.sample.read(), given.level, given.context)
        entry = store.entry(
            UseVectors, word.name, average_contexts, types, ids, contexts, given.seed
        )
        if not entry.path:
            vectors = second_order(contexts, model, given.seed)
            entry.fill(vectors_table(ids, vectors, "the target stands alone"), VectorsHeader())
        files.append(entry.file)
    return placed(files)
