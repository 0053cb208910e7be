"""Sum the type vectors around each of a word's uses."""

from typing import Self

import pyarrow as pa

from sensedrift.models.context_sum import context_sums, contexts_of
from sensedrift.models.type_vectors.store import TypeVectors
from sensedrift.models.type_vectors.vocabulary import inverse_document_frequency
from sensedrift.models.vectors import UseVectors, Vectors, VectorsHeader, vectors_table
from sensedrift.store.folders import Files, Folder, placed
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.looping import word_by_word
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word


class Summing(Settings):
    level: str
    context: int
    weighting: str

    @classmethod
    def of(cls, plan: Plan, model: str, shard: str) -> Self:
        return cls(**{key: getattr(plan.model(model), key) for key in cls.model_fields})


@word_by_word
def sum_contexts(
    store: Store, word: Word, given: Summing, types: Folder, idf: Folder | None
) -> Files:
    ids, contexts = contexts_of(word.sample.read(), given.level, given.context)
    return placed([store.cached(UseVectors, word.name, _summed, store, ids, contexts, types, idf)])


def _summed(
    store: Store, ids: list[str], contexts: list[list[str]], types: Folder, idf: Folder | None
) -> tuple[pa.Table, VectorsHeader]:
    vectors = context_sums(contexts, *store.load(_loaded, types, idf))
    return vectors_table(ids, vectors, "the model knows no word of the context"), VectorsHeader()


def _loaded(types: Folder, idf: Folder | None) -> tuple[TypeVectors, Vectors | None]:
    model = TypeVectors.load(types.path)
    return model, inverse_document_frequency(idf.path, model.words) if idf else None
