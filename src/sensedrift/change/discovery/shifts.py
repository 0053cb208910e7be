"""From the vocabulary's vectors to its ranking."""

import pandas as pd

from sensedrift.change.discovery.ranking import SIGNALS, ranked
from sensedrift.change.discovery.signals import signals
from sensedrift.change.discovery.stored import BlockVectors, VocabularySample, by_word


def rank_sample(
    sample: VocabularySample, read: list[BlockVectors], periods: int, fewest: int, grouped: bool
) -> pd.DataFrame:
    """Rank the sample's words, by their signals if the model has read any of their uses."""
    words = sample.words()
    if read:
        counts = sample.lots().groupby("word")["read"].sum()
        words["read"] = counts.reindex(words["word"], fill_value=0).to_numpy()
        with by_word(read, 1 + words.index[words["read"] > 0].max()) as each:
            scores = signals(each, periods, fewest=fewest, grouped=grouped)
        words = words.join(pd.DataFrame(scores, columns=SIGNALS))
    return ranked(words)
