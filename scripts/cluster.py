"""Group the uses of a shard's targets into senses."""

import numpy as np
import pyarrow as pa

from sensedrift.change.documents import dealt_for_chance
from sensedrift.clustering.stored import Senses, SensesHeader
from sensedrift.models.vectors import UseVectors
from sensedrift.planning.code import module_digest
from sensedrift.planning.given import Settings
from sensedrift.planning.plan import Plan
from sensedrift.running.job import Job
from sensedrift.sections.clusterings import CLUSTERINGS
from sensedrift.sections.sources import Target
from sensedrift.stored.shards import Out, Shard
from sensedrift.uses.tables import Uses

TITLE = "Clustering"


class Clustering(Settings):
    methods: list[str]
    methods_code: str
    max_senses: int
    cut: float | None
    seed: int


class Given(Settings):
    clustering: Clustering
    cuts: dict[str, float]  # by target


def settings(plan: Plan, model: str, shard: str) -> Given:
    own = plan.config.clustering
    clustering = Clustering(
        methods=list(CLUSTERINGS),
        methods_code=module_digest(*(f"clustering.{name}" for name in CLUSTERINGS)),
        max_senses=own.max_senses,
        cut=own.cut,
        seed=plan.seed_of(model),
    )
    words = [word for word in plan.shards.get(shard, []) if isinstance(word, Target)]
    return Given(clustering=clustering, cuts={word.name: word.cut for word in words if word.cut})


def main(
    job: Job, given: Given, out: Out[Senses], uses: Shard[Uses], vectors: Shard[UseVectors]
) -> None:
    for file in job.each(vectors):
        own = uses[file.name]
        found, order = own.read(), {period: n for n, period in enumerate(own.header.matches)}
        times = [order.get(str(use.period), 0) for use in found]
        documents = dealt_for_chance(found, own.header.documents).tolist()
        cut = given.cuts.get(file.name.target, given.clustering.cut)
        how = given.clustering.model_copy(update={"cut": cut})
        job.cached(out[file.name], cluster, how, file, own.gold_periods(), times, documents)


def cluster(
    given: Clustering,
    vectors: UseVectors,
    periods: list[str] | None,
    times: list[int],
    documents: list[int],
) -> tuple[pa.Table, SensesHeader]:
    from sensedrift.clustering.senses import senses_table, with_unknown
    from sensedrift.clustering.unknown import Dating

    own, masked, cut = vectors.read(), vectors.masked(), given.cut or vectors.header.cut
    table = senses_table(
        vectors.column("use_id"),
        own,
        periods,
        methods=given.methods,
        target=vectors.name.target,
        max_senses=given.max_senses,
        cut=cut,
        seed=given.seed,
        one_sense=vectors.header.one_sense,
        masked=masked,
    )
    dating = Dating(np.array(times, int), np.array(documents, int))
    table, unknown = with_unknown(table, own, masked, dating, cut, given.seed)
    return table, SensesHeader(unknown=unknown)
