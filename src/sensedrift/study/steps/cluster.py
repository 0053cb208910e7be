"""Group a word's uses into senses."""

from typing import Self

import numpy as np
import pyarrow as pa

from sensedrift.config.change import Clustering
from sensedrift.config.clusterings import CLUSTERINGS
from sensedrift.config.sources import Target
from sensedrift.models.vectors import UseVectors, without
from sensedrift.senses.documents import dealt_for_chance
from sensedrift.senses.phrases import in_phrases
from sensedrift.senses.stored import Senses, SensesHeader
from sensedrift.store.code import module_digest
from sensedrift.store.folders import WHOLE, Files, placed
from sensedrift.store.settings import ByWord, Settings
from sensedrift.store.store import Store
from sensedrift.study.looping import word_by_word
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word


class Method(Settings):
    methods: list[str]
    methods_code: str
    max_senses: int
    cut: float | None
    seed: int
    grouped: bool

    @classmethod
    def of(cls, keys: Clustering, seed: int, grouped: bool = False) -> Self:
        code = module_digest(*(f"senses.clusterings.{name}" for name in CLUSTERINGS))
        return cls(
            methods=list(CLUSTERINGS),
            methods_code=code,
            max_senses=keys.max_senses,
            cut=keys.cut,
            seed=seed,
            grouped=grouped,
        )


class Grouping(Settings):
    method: Method
    language: str
    cuts: ByWord[float] = {}

    @classmethod
    def of(cls, plan: Plan, model: str, shard: str) -> Self:
        words = [word for word in plan.shards.get(shard, []) if isinstance(word, Target)]
        cuts = {word.name: word.cut for word in words if word.cut}
        method = Method.of(plan.config.clustering, plan.seed_of(model), bool(plan.config.groups))
        return cls(method=method, language=plan.config.language, cuts=cuts)


@word_by_word
def cluster(store: Store, word: Word, given: Grouping) -> Files:
    """Excluded uses are clustered too, so that excluding one moves no other."""
    name, sample, vectors = word.name, word.sample, word.whole.embedded
    uses, order = sample.read(), {period: n for n, period in enumerate(sample.header.matches)}
    times = [order.get(str(use.period), 0) for use in uses]
    documents = dealt_for_chance(uses, sample.header).tolist()
    method = given.method.model_copy(update={"cut": given.cuts.get(name.target, given.method.cut)})
    of_uses = times, documents, in_phrases(uses, given.language).tolist()
    whole = store.cached(Senses, name, _clustered, method, vectors, sample.gold_periods(), *of_uses)
    if vectors == word.embedded:
        return placed([whole])
    return placed([store.cached(Senses, name, _reduced, whole, word.embedded)]) | placed(
        [whole], WHOLE
    )


def _reduced(senses: Senses, vectors: UseVectors) -> tuple[pa.Table, SensesHeader]:
    return without(senses.table(), vectors.excluded()), senses.header


def _clustered(
    given: Method,
    file: UseVectors,
    periods: list[str] | None,
    times: list[int],
    documents: list[int],
    phrased: list[bool],
) -> tuple[pa.Table, SensesHeader]:
    from sensedrift.senses.clustering import clusterings_table
    from sensedrift.senses.refining import refined
    from sensedrift.senses.unknown import Dating

    vectors, masked, cut = file.read(), file.masked(), given.cut or file.header.cut
    table = clusterings_table(
        file.column("use_id"),
        vectors,
        periods,
        methods=given.methods,
        target=file.name.target,
        max_senses=given.max_senses,
        cut=cut,
        seed=given.seed,
        one_sense=file.header.one_sense,
        masked=masked,
    )
    dating = Dating(np.array(times, int), np.array(documents, int), given.grouped)
    coarse = bool(cut and cut > (file.header.cut or 0))
    of_uses = (vectors, masked), np.array(phrased, bool), dating
    table, unknown = refined(table, *of_uses, cut, given.seed, coarse=coarse)
    return table, SensesHeader(unknown=unknown)
