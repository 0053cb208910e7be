"""Rank the corpus's words by how far their meaning shifts."""

from pathlib import Path

from sensedrift.change.discovery.shifts import rank_sample
from sensedrift.change.discovery.stored import WORDS, BlockVectors, VocabularySample
from sensedrift.store.folders import Folder
from sensedrift.store.frames import write_frame
from sensedrift.store.settings import Settings
from sensedrift.store.store import Store
from sensedrift.study.planning.plan import Plan

TITLE = "Ranking the vocabulary"

_FEWEST = 15  # uses that were read on each side of a time, unless min_uses is low


class Given(Settings):
    periods: int
    fewest: int
    grouped: bool


def settings(plan: Plan) -> Given:
    assert plan.config.discovery
    fewest = min(_FEWEST, plan.config.discovery.min_uses // 2)
    return Given(periods=len(plan.periods), fewest=fewest, grouped=bool(plan.config.groups))


def main(store: Store, given: Given, sample: VocabularySample, read: list[Folder]) -> Folder:
    blocks = (block for folder in read for block in folder.within("", BlockVectors))
    return store.folder(build, given, sample, sorted(blocks, key=lambda block: block.name.file))


def build(folder: Path, given: Given, sample: VocabularySample, read: list[BlockVectors]) -> None:
    write_frame(
        rank_sample(sample, read, given.periods, given.fewest, given.grouped), folder / WORDS
    )
