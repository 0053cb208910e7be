"""Gather one model's vectors for a shard: standardised if there is a sample, and none excluded."""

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
from sensedrift.senses.corrections.stored import labelled_in
from sensedrift.store.cache import link
from sensedrift.store.folders import WHOLE, Folder, Out, Shard
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.study.planning.plan import Plan

TITLE = "Gathering vectors"


class Given(Settings):
    layers: list[int]
    standardize: bool


def settings(plan: Plan, model: str, shard: str) -> Given:
    own = plan.model(model)
    return Given(
        layers=own.layer_set if isinstance(own, Pretrained) else [], standardize=own.standardizes
    )


def main(
    job: Job,
    given: Given,
    out: Out[UseVectors],
    raw: Shard[UseVectors],
    sample: Shard[UseVectors],
    labelled: list[Folder],
) -> None:
    yardstick = next(iter(sample.within(layers_folder(given.layers))), None)
    excluded = {file.name: file.excluded() for file in labelled_in(labelled)}
    for file in job.each(raw.within(layers_folder(given.layers))):
        whole = (out.within(WHOLE) if excluded.get(name := file.name) else out)[name]
        if yardstick:
            job.cached(whole, standardized, file, yardstick)
        else:
            link(file.path, whole.path)
        if excluded.get(name):
            job.cached(out[name], reduced, UseVectors(whole.path), excluded[name])


def standardized(file: UseVectors, yardstick: UseVectors) -> tuple[pa.Table, VectorsHeader]:
    why = file.why_missing() or "the text is too short to standardise by"
    vectors = standardize(file.read(), yardstick.read())
    return vectors_table(file.column("use_id"), vectors, why), VectorsHeader()


def reduced(file: UseVectors, excluded: list[str]) -> tuple[pa.Table, VectorsHeader]:
    return without(file.table(), excluded), file.header
