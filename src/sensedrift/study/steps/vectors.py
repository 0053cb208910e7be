"""Take one model's vectors of a word, standardise them, and empty those of excluded uses."""

from typing import Self

import numpy as np
import pyarrow as pa

from sensedrift.config.kinds.pretrained import Pretrained
from sensedrift.models.vectors import (
    UseVectors,
    VectorsHeader,
    layers_folder,
    standardize,
    vectors_table,
    without,
)
from sensedrift.store.folders import WHOLE, Files, Folder, placed
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.looping import word_by_word
from sensedrift.study.planning.plan import Plan
from sensedrift.study.word import Word


class Gathering(Settings):
    layers: list[int]
    standardize: bool

    @classmethod
    def of(cls, plan: Plan, model: str, shard: str) -> Self:
        keys = plan.model(model)
        layers = keys.layer_set if isinstance(keys, Pretrained) else []
        return cls(layers=layers, standardize=keys.standardizes)


@word_by_word
def gather(store: Store, word: Word, given: Gathering, sample: Folder | None) -> Files:
    """The model's vectors for a `sample` of the text are the yardstick for standardising."""
    whole = word.file("vectors", UseVectors, layers := layers_folder(given.layers))
    if sample:
        whole = store.cached(
            UseVectors, word.name, _standardized, whole, *sample.within(layers, UseVectors)
        )
    if not (excluded := word.labelled and word.labelled.excluded()):
        return placed([whole])
    return placed([store.cached(UseVectors, word.name, _reduced, whole, excluded)]) | placed(
        [whole], WHOLE
    )


def _standardized(file: UseVectors, yardstick: UseVectors) -> tuple[pa.Table, VectorsHeader]:
    why = file.why_missing() or "the text is too short to standardise by"
    vectors = standardize(file.read(), yardstick.read())
    return vectors_table(file.column("use_id"), vectors, why), VectorsHeader()


def _reduced(file: UseVectors, excluded: list[str]) -> tuple[pa.Table, VectorsHeader]:
    return without(file.table(), np.isin(file.column("use_id"), excluded)), file.header
