"""Pass a word's uses through a model that needs nothing but their text."""

from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa

from sensedrift.config.kinds.interface import Embed, PerUse
from sensedrift.config.kinds.registry import Model
from sensedrift.marked import Marked
from sensedrift.models.vectors import UseVectors, VectorsHeader, checked_rows, vectors_table
from sensedrift.store.code import module_digest
from sensedrift.store.folders import Files, placed
from sensedrift.store.settings import Settings, UserFile
from sensedrift.store.store import Store
from sensedrift.study.looping import word_by_word
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word


class Plugged(Settings):
    model: Model
    kind_code: str
    plugin: str  # a fingerprint
    files: list[UserFile]

    @classmethod
    def of(cls, plan: Plan, model: str, shard: str) -> Self:
        keys = plan.model_of(model, PerUse)
        return cls(
            model=keys.model_copy(update={"standardize": False}),
            kind_code=module_digest(f"config.kinds.{keys.name_of_kind}"),
            plugin=plan.plugins[plan.model_names[model]],
            files=plan.user_files(keys.files),
        )

    def in_key(self) -> object:
        keys = {key: value for key, value in self.model if not isinstance(value, Path)}
        return keys, self.kind_code, self.plugin, self.files


@word_by_word
def pass_through(store: Store, word: Word, given: Plugged) -> Files:
    ids, texts = word.sample.in_view(dict(given.model)["view"])
    return placed([store.cached(UseVectors, word.name, _embedded, store, given, ids, texts)])


def _embedded(
    store: Store, given: Plugged, ids: list[str], texts: list[Marked]
) -> tuple[pa.Table, VectorsHeader]:
    name = dict(given.model).get("name", given.model.name_of_kind)
    rows = store.load(_loaded, given)(texts) if texts else np.empty((0, 1))
    vectors = checked_rows(rows, len(texts), name)
    store.check_files(given)
    return vectors_table(ids, vectors, "the model gave none"), VectorsHeader()


def _loaded(given: Plugged) -> Embed:
    assert isinstance(given.model, PerUse)
    return given.model.load()
