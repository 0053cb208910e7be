"""Average the context words' vectors around each of a shard's uses."""

from sensedrift.config.kinds.random_indexing import RandomIndexing
from sensedrift.models.context_sum import contexts_of
from sensedrift.models.second_order import second_order
from sensedrift.models.type_vectors.store import TypeVectors
from sensedrift.models.vectors import UseVectors, VectorsHeader, vectors_table
from sensedrift.store.folders import Folder, Out, Shard
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.study.planning.plan import Plan
from sensedrift.uses.tables import Uses

TITLE = "Random indexing"


class Given(Settings):
    level: str
    context: int
    seed: int


def settings(plan: Plan, model: str, shard: str) -> Given:
    own = plan.model_of(model, RandomIndexing)
    return Given(level=own.level, context=own.context, seed=plan.seed_of(model))


def main(job: Job, given: Given, out: Out[UseVectors], uses: Shard[Uses], types: Folder) -> None:
    model = TypeVectors.load(types.path)
    for file in job.each(uses):
        ids, contexts = contexts_of(file.read(), given.level, given.context)
        if miss := job.miss(out[file.name], types, ids, contexts, given.seed):
            vectors = second_order(contexts, model, given.seed)
            miss.fill(vectors_table(ids, vectors, "the target stands alone"), VectorsHeader())
