"""Average the context words' vectors around each of a shard's uses."""

from sensedrift.kinds.random_indexing import RandomIndexing
from sensedrift.models.context_sum import contexts_of
from sensedrift.models.second_order import second_order
from sensedrift.models.vectors import UseVectors, VectorsHeader, vectors_table
from sensedrift.planning.given import Settings
from sensedrift.planning.plan import Plan
from sensedrift.running.job import Job
from sensedrift.stored.shards import Folder, Out, Shard
from sensedrift.type_vectors.store import TypeVectors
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
