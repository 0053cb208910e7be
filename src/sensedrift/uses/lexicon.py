"""A corpus's lemmas with their frequencies, and random draws from the ordinary ones."""

from collections.abc import Callable
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sensedrift.naming import stable_seed
from sensedrift.text.dates import Periods
from sensedrift.text.gold.records import Pair
from sensedrift.text.language.letters import is_letters
from sensedrift.text.language.text import CAPITALISES_NOUNS
from sensedrift.text.sentences import Sentences

COMMONEST = 150  # lemmas are no ordinary words
RANDOM_MIN_USES = 20  # in two periods, and in at least half of them


def count_lemmas(
    parts: list[Path],
    periods: Periods,
    traits: Callable[[Sentences], dict[str, NDArray[np.bool_]]] = lambda part: {},
) -> pd.DataFrame:
    """A row for each lemma and part of speech, with its count in each period by number.

    `traits` mark some of a part's tokens. Each is counted too, over all periods.
    """
    total = pd.DataFrame(columns=["lemma", "pos", *map(str, range(len(periods)))])
    for part in map(Sentences.load, parts):
        period = np.repeat(part.period_numbers(periods), part.rows["length"])
        masks = chain(
            ((str(number), period == number) for number in range(len(periods))),
            ((name, mask & (period >= 0)) for name, mask in traits(part).items()),
        )
        counts = {n: np.bincount(part.tokens[m], minlength=len(part.types)) for n, m in masks}
        types = part.types.select(["lemma", "pos"]).to_pandas()
        frame = pd.concat([types, pd.DataFrame(counts)], axis=1)
        both = pd.concat([total, frame]) if len(total) else frame
        total = both.groupby(["lemma", "pos"], as_index=False).sum()
    return total


def ordinary_words(lexicon: pd.DataFrame, language: str) -> pd.DataFrame:
    """Counts by lemma and part of speech, less the commonest, names, numbers and short words."""
    counts = lexicon.set_index(["lemma", "pos"])
    by_lemma = counts.sum(axis=1).groupby(lexicon["lemma"].str.lower().to_numpy()).sum()
    lemma, pos = lexicon["lemma"], lexicon["pos"]
    keep = lemma.map(lambda word: is_letters(word, 4)).astype(bool) & (pos != "name")
    keep &= ~lemma.str.lower().isin(by_lemma.nlargest(COMMONEST).index)
    if language not in CAPITALISES_NOUNS:
        keep &= lemma == lemma.str.lower()
    return counts[keep.to_numpy()]


def random_words(words: pd.DataFrame, *, count: int, seed: int) -> list[str]:
    """Draw frequent words at random. Asking for more keeps the ones drawn before."""
    counts = words.groupby("lemma").sum()
    periods = (counts >= RANDOM_MIN_USES).sum(axis=1)
    frequent = counts.index[periods >= max(2, counts.shape[1] / 2)]
    return sorted(frequent, key=lambda word: stable_seed(seed, word))[:count]


def matched_pairs(words: pd.DataFrame, *, count: int, min_uses: int, seed: int) -> list[Pair]:
    """Random pairs of words that are neighbours in frequency within their part of speech."""
    counts = words.sum(axis=1).sort_values(ascending=False, kind="stable")
    counts = counts[counts >= min_uses]
    counts = counts[~counts.index.get_level_values("lemma").str.lower().duplicated()]
    pairs = []
    for pos, group in counts.groupby("pos"):
        lemmas = group.index.get_level_values("lemma")
        pairs += [Pair(a, b, str(pos)) for a, b in zip(lemmas[::2], lemmas[1::2], strict=False)]
    return sorted(pairs, key=lambda pair: stable_seed(seed, pair))[:count]


def pairs_for(
    listed: list[Pair],
    lexicon: pd.DataFrame,
    language: str,
    *,
    count: int,
    min_uses: int,
    seed: int,
) -> list[Pair]:
    """The `listed` pairs, or else drawn ones. A part of speech needs a corpus with tags."""
    pairs = listed or matched_pairs(
        ordinary_words(lexicon, language), count=count, min_uses=min_uses, seed=seed
    )
    tagged = (lexicon["pos"] != "").mean() > 0.1  # SemEval tags its targets alone.
    return [pair if tagged else pair._replace(pos="") for pair in pairs]
