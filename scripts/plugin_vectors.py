"""Pass a shard's uses through a model that needs nothing but their text."""

from functools import cache
from pathlib import Path

import numpy as np

from sensedrift.config.kinds.interface import PerUse
from sensedrift.config.kinds.registry import Model
from sensedrift.models.vectors import UseVectors, VectorsHeader, checked_rows, vectors_table
from sensedrift.store.code import kind_digest
from sensedrift.store.folders import Out, Shard
from sensedrift.store.settings import Settings, UserFile
from sensedrift.store.store import Job
from sensedrift.study.planning.plan import Plan
from sensedrift.uses.tables import Uses

TITLE = "Reading the uses"


class Given(Settings):
    model: Model
    kind_code: str
    plugin: str  # a fingerprint
    files: list[UserFile]

    def in_key(self) -> object:
        keys = {key: value for key, value in self.model if not isinstance(value, Path)}
        return keys, self.kind_code, self.plugin, self.files


def settings(plan: Plan, model: str, shard: str) -> Given:
    own = plan.model_of(model, PerUse)
    return Given(
        model=own.model_copy(update={"standardize": False}),
        kind_code=kind_digest(own.name_of_kind),
        plugin=plan.plugins[plan.model_names[model]],
        files=plan.user_files(own.files),
    )


def main(job: Job, given: Given, out: Out[UseVectors], uses: Shard[Uses]) -> None:
    model = given.model
    assert isinstance(model, PerUse)
    embed, name = cache(model.load), dict(model).get("name", model.name_of_kind)
    for file in job.each(uses):
        ids, texts = file.in_view(model.view)
        if miss := job.miss(out[file.name], given, ids, texts):
            vectors = checked_rows(embed()(texts) if texts else np.empty((0, 1)), len(texts), name)
            job.check_files()
            miss.fill(vectors_table(ids, vectors, "the model gave none"), VectorsHeader())
