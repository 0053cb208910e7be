"""Join several models' vectors of a word."""

from typing import Self

import pyarrow as pa

from sensedrift.config.kinds.concatenation import Concatenation
from sensedrift.models.vectors import UseVectors, VectorsHeader, concatenate, vectors_table
from sensedrift.store.folders import Files, placed
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.looping import word_by_word
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word


class Joining(Settings):
    parts: list[str]
    normalize: str

    @classmethod
    def of(cls, plan: Plan, model: str, shard: str) -> Self:
        keys = plan.model_of(model, Concatenation)
        return cls(parts=keys.parts, normalize=keys.normalize)


@word_by_word
def join(store: Store, word: Word, given: Joining) -> Files:
    files = [word.under(model).embedded for model in given.parts]
    return placed([store.cached(UseVectors, word.name, _joined, files, given.normalize)])


def _joined(files: list[UseVectors], normalize: str) -> tuple[pa.Table, VectorsHeader]:
    vectors = concatenate([file.read() for file in files], normalize)
    why = max(file.why_missing() for file in files)
    return vectors_table(files[0].column("use_id"), vectors, why), VectorsHeader()
