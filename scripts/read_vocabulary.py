"""Pass a share of the vocabulary's sample through the model."""

from typing import Any

import pyarrow as pa

from sensedrift.change.discovery.stored import Block, BlockVectors, VocabularySample
from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.store.folders import Files, Header, placed
from sensedrift.store.settings import Settings
from sensedrift.store.shards import ShardFilter
from sensedrift.store.store import Store
from sensedrift.study.planning.plan import Plan
from sensedrift.study.steps.embed import Pass, loaded


class Given(Settings):
    through: Pass
    share: ShardFilter


def title(plan: Plan, number: str) -> str:
    return "Reading the vocabulary" + f", share {number}" * (plan.config.compute.shards > 1)


def settings(plan: Plan, number: str) -> Given:
    assert plan.reader
    (adapter,) = plan.user_files([plan.reader.adapter])
    through = Pass.of(SenseTuned(), plan.reader.checkpoint, adapter, plan.hardware)
    return Given(through=through, share=plan.share(number))


def main(store: Store, given: Given, sample: VocabularySample) -> Files:
    blocks = store.each(sample.blocks()[given.share.shard :: given.share.shards], "blocks of text")
    return placed(store.cached(BlockVectors, b.name, read, store, given.through, b) for b in blocks)


def read(store: Store, through: Pass, block: Block) -> tuple[pa.Table, Header]:
    encoder: Any = store.load(loaded, store, through, None)[0]
    return block.with_vectors(encoder.of_words(block.wanted())), Header()
