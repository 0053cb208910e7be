"""Join several models' vectors for a shard."""

import pyarrow as pa

from sensedrift.config.kinds.concatenation import Concatenation
from sensedrift.models.vectors import UseVectors, VectorsHeader, concatenate, vectors_table
from sensedrift.store.folders import Out, Shard
from sensedrift.store.settings import Settings
from sensedrift.store.store import Job
from sensedrift.study.planning.plan import Plan

TITLE = "Joining"


class Given(Settings):
    parts: list[str]
    normalize: str


def settings(plan: Plan, model: str, shard: str) -> Given:
    own = plan.model_of(model, Concatenation)
    return Given(parts=own.parts, normalize=own.normalize)


def main(job: Job, given: Given, out: Out[UseVectors], parts: list[Shard[UseVectors]]) -> None:
    for first in job.each(parts[0]):
        job.cached(out[first.name], join, [part[first.name] for part in parts], given.normalize)


def join(files: list[UseVectors], normalize: str) -> tuple[pa.Table, VectorsHeader]:
    vectors = concatenate([file.read() for file in files], normalize)
    why = max(file.why_missing() for file in files)
    return vectors_table(files[0].column("use_id"), vectors, why), VectorsHeader()
