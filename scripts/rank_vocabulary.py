"""Rank the corpus's words by how far their meaning shifts."""

from pathlib import Path

import pandas as pd

from sensedrift.change.discovery.ranking import SIGNALS, ranked
from sensedrift.change.discovery.signals import signals
from sensedrift.change.discovery.stored import WORDS, BlockVectors, VocabularySample, by_word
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


def settings(plan: Plan) -> Given:
    assert plan.config.discovery
    fewest = min(_FEWEST, plan.config.discovery.min_uses // 2)
    return Given(periods=len(plan.periods), fewest=fewest)


def main(store: Store, given: Given, sample: VocabularySample, read: list[Folder]) -> Folder:
    blocks = (block for folder in read for block in folder.within("", BlockVectors))
    return store.folder(build, given, sample, sorted(blocks, key=lambda block: block.name.file))


def build(folder: Path, given: Given, sample: VocabularySample, read: list[BlockVectors]) -> None:
    words = sample.words()
    if read:
        counts = sample.lots().groupby("word")["read"].sum()
        words["read"] = counts.reindex(words["word"], fill_value=0).to_numpy()
        with by_word(read, 1 + words.index[words["read"] > 0].max()) as each:
            found = signals(each, given.periods, fewest=given.fewest)
        words = words.join(pd.DataFrame(found, columns=SIGNALS))
    write_frame(ranked(words), folder / WORDS)
