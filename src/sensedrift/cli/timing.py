"""How long this machine will take to read the vocabulary, from a few seconds of doing so."""

import math
import time

from sensedrift.change.discovery.stored import VocabularySample
from sensedrift.models import sense_encoder
from sensedrift.study.planning.plan import Plan

_BLOCKS, _PASSAGES = 10, 40  # that are tried, and from each


def expected_reading(plan: Plan, sample: VocabularySample, cores: int) -> str:
    assert plan.reader
    words, lots, blocks = sample.words(), sample.lots(), sample.blocks()
    read, uses = lots["word"].nunique(), lots["read"].sum()
    chosen = f", which the counts chose among {len(words):,}" * ("context_shift" in words)
    what = f"Discovery will read {uses:,} uses of {read:,} words{chosen}."
    if plan.on_gpu:  # A login node has none to time.
        return what
    encoder, _ = sense_encoder.load(
        plan.reader.checkpoint.folder, plan.reader.adapter, threads=cores, **dict(plan.hardware)
    )
    some = (block.wanted() for block in blocks[:: math.ceil(len(blocks) / _BLOCKS)])
    texts = [text for own in some for text in own[:: math.ceil(len(own) / _PASSAGES)]]
    started = time.perf_counter()
    tried = len(encoder.of_words(texts))
    minutes = round((time.perf_counter() - started) * uses / tried / 60)
    span = f"about {minutes} minutes" if minutes > 1 else "a minute or less"
    return f"{what} On this machine, that takes {span}."
