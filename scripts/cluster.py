"""Group the uses of a shard's targets into senses."""

import numpy as np
import pyarrow as pa

from sensedrift.change.documents import dealt_for_chance
from sensedrift.config.clusterings import CLUSTERINGS
from sensedrift.config.sources import Target
from sensedrift.models.vectors import UseVectors
from sensedrift.senses.stored import Senses, SensesHeader
from sensedrift.store.code import module_digest
from sensedrift.store.folders import WHOLE, Out, Shard
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.study.planning.plan import Plan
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
        methods_code=module_digest(*(f"senses.clusterings.{name}" for name in CLUSTERINGS)),
        max_senses=own.max_senses,
        cut=own.cut,
        seed=plan.seed_of(model),
    )
    words = [word for word in plan.shards.get(shard, []) if isinstance(word, Target)]
    return Given(clustering=clustering, cuts={word.name: word.cut for word in words if word.cut})


def main(
    job: Job, given: Given, out: Out[Senses], uses: Shard[Uses], vectors: Shard[UseVectors]
) -> None:
    """Excluded uses are clustered too, so that excluding one moves no other."""
    for file in job.each(vectors):
        own = uses[file.name]
        found, order = own.read(), {period: n for n, period in enumerate(own.header.matches)}
        times = [order.get(str(use.period), 0) for use in found]
        documents = dealt_for_chance(found, own.header.documents).tolist()
        cut = given.cuts.get(file.name.target, given.clustering.cut)
        how = given.clustering.model_copy(update={"cut": cut})
        whole = vectors.whole(name := file.name)
        place = (out if whole == file else out.within(WHOLE))[name]
        job.cached(place, cluster, how, whole, own.gold_periods(), times, documents)
        if whole != file:
            job.cached(out[name], reduced, Senses(place.path), file)


def reduced(senses: Senses, vectors: UseVectors) -> tuple[pa.Table, SensesHeader]:
    """The excluded uses keep their rows, and lose their senses."""
    table, gone = senses.table(), vectors.excluded()
    kept = table.take(pa.array(np.arange(len(table)), mask=gone))
    return kept.set_column(0, "use_id", table["use_id"]), senses.header


def cluster(
    given: Clustering,
    vectors: UseVectors,
    periods: list[str] | None,
    times: list[int],
    documents: list[int],
) -> tuple[pa.Table, SensesHeader]:
    from sensedrift.senses.clustering import clusterings_table, with_unknown
    from sensedrift.senses.unknown import Dating

    own, masked, cut = vectors.read(), vectors.masked(), given.cut or vectors.header.cut
    table = clusterings_table(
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
