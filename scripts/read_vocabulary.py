"""Pass a share of the vocabulary's sample through the model."""

from functools import cache, partial
from typing import TYPE_CHECKING

from sensedrift.change.discovery.stored import BlockVectors, VocabularySample
from sensedrift.store.folders import Header, Out, ShardFilter
from sensedrift.store.settings import Settings, UserFile
from sensedrift.store.store import Job
from sensedrift.study.planning.given import Checkpoint, Hardware
from sensedrift.study.planning.plan import Plan

if TYPE_CHECKING:
    from sensedrift.models.sense_encoder import SenseEncoder


class Model(Settings):
    checkpoint: Checkpoint
    adapter: UserFile
    hardware: Hardware


class Given(Settings):
    model: Model
    share: ShardFilter


def title(plan: Plan, number: str) -> str:
    return "Reading the vocabulary" + f", share {number}" * (plan.config.compute.shards > 1)


def settings(plan: Plan, number: str) -> Given:
    assert plan.reader
    (adapter,) = plan.user_files([plan.reader.adapter])
    model = Model(checkpoint=plan.reader.checkpoint, adapter=adapter, hardware=plan.hardware)
    return Given(model=model, share=plan.share(number))


def main(job: Job, given: Given, out: Out[BlockVectors], sample: VocabularySample) -> None:
    encoder = cache(partial(load, job, given.model))
    blocks = sample.blocks()[given.share.shard :: given.share.shards]
    for block in job.each(blocks, "blocks of text"):
        if miss := job.miss(out[block.name], given.model, block):
            miss.fill(block.with_vectors(encoder().of_words(block.wanted())), Header())


def load(job: Job, model: Model) -> "SenseEncoder":
    from sensedrift.models import sense_encoder

    encoder, _ = sense_encoder.load(
        model.checkpoint.folder, model.adapter.path, threads=job.threads, **dict(model.hardware)
    )
    job.check_files()
    return encoder
