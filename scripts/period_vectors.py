"""Give each of a shard's uses its word's vector in its period."""

from sensedrift.config.kinds.procrustes import Procrustes
from sensedrift.models.procrustes import Spaces
from sensedrift.models.vectors import UseVectors, VectorsHeader, vectors_table
from sensedrift.store.folders import Folder, Out, Shard
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.study.planning.plan import Plan
from sensedrift.uses.tables import Uses

TITLE = "Looking words up"


class Given(Settings):
    periods: list[str]
    dimensions: int


def settings(plan: Plan, model: str, shard: str) -> Given:
    return Given(periods=list(plan.periods), dimensions=plan.model_of(model, Procrustes).dimensions)


def main(job: Job, given: Given, out: Out[UseVectors], uses: Shard[Uses], types: Folder) -> None:
    spaces = Spaces(types.path, given.periods, given.dimensions)
    for file in job.each(uses):
        found = file.read()
        ids, words = [use.id for use in found], [(str(u.period), u.lemma.word) for u in found]
        if miss := job.miss(out[file.name], given, types, ids, words):
            vectors, why = spaces.vectors(words, real=file.name.role in ("target", "random"))
            miss.fill(vectors_table(ids, vectors, why), VectorsHeader(one_sense=True))
