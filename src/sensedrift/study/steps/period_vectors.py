"""Give each of a word's uses the word's vector in its period."""

from typing import Self

from sensedrift.config.kinds.procrustes import Procrustes
from sensedrift.models.procrustes import Spaces
from sensedrift.models.vectors import UseVectors, VectorsHeader, vectors_table
from sensedrift.store.folders import Files, Folder, Role, placed
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.looping import in_one_pass
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word


class LookingUp(Settings):
    periods: list[str]
    dimensions: int

    @classmethod
    def of(cls, plan: Plan, model: str, shard: str) -> Self:
        return cls(
            periods=list(plan.periods), dimensions=plan.model_of(model, Procrustes).dimensions
        )


@in_one_pass
def look_up(store: Store, words: list[Word], given: LookingUp, types: Folder) -> Files:
    spaces, files = Spaces(types.path, given.periods, given.dimensions), []
    for word in store.each(words):
        uses = word.sample.read()
        ids, lemmas = [use.id for use in uses], [(str(u.period), u.lemma.word) for u in uses]
        entry = store.entry(UseVectors, word.name, look_up, given, types, ids, lemmas)
        if not entry.path:
            vectors, why = spaces.vectors(lemmas, real=word.name.role in (Role.TARGET, Role.RANDOM))
            entry.fill(vectors_table(ids, vectors, why), VectorsHeader(one_sense=True))
        files.append(entry.file)
    return placed(files)
