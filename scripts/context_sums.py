"""Sum the type vectors around each of a shard's uses."""

from functools import cache
from pathlib import Path

import pyarrow as pa

from sensedrift.config.kinds.ppmi_svd import PpmiSvd
from sensedrift.config.kinds.word2vec import Word2Vec
from sensedrift.models.context_sum import context_sums, contexts_of
from sensedrift.models.type_vectors.store import TypeVectors
from sensedrift.models.type_vectors.vocabulary import inverse_document_frequency
from sensedrift.models.vectors import UseVectors, Vectors, VectorsHeader, vectors_table
from sensedrift.store.folders import Folder, Out, Shard
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.study.planning.plan import Plan
from sensedrift.uses.tables import Uses

TITLE = "Summing contexts"


class Given(Settings):
    level: str
    context: int
    weighting: str


def settings(plan: Plan, model: str, shard: str) -> Given:
    own = plan.model(model)
    assert isinstance(own, PpmiSvd | Word2Vec)
    return Given(level=own.level, context=own.context, weighting=own.weighting)


def main(
    job: Job,
    given: Given,
    out: Out[UseVectors],
    uses: Shard[Uses],
    types: Folder,
    idf: Folder | None,
) -> None:
    for file in job.each(uses):
        ids, contexts = contexts_of(file.read(), given.level, given.context)
        job.cached(out[file.name], summed, ids, contexts, types, idf)


def summed(
    ids: list[str], contexts: list[list[str]], types: Folder, idf: Folder | None
) -> tuple[pa.Table, VectorsHeader]:
    vectors = context_sums(contexts, *loaded(types.path, idf.path if idf else None))
    return vectors_table(ids, vectors, "the model knows no word of the context"), VectorsHeader()


@cache
def loaded(types: Path, idf: Path | None) -> tuple[TypeVectors, Vectors | None]:
    model = TypeVectors.load(types)
    return model, inverse_document_frequency(idf, model.words) if idf else None
