"""Each candidate's neighbours, counted apart in two halves of each period's documents.

What is peculiar to one book then shows in one half only.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sensedrift.naming import stable_seed
from sensedrift.text.dates import Periods
from sensedrift.text.sentences import Sentences, folded, origins_in
from sensedrift.uses.documents import with_few_documents
from sensedrift.uses.sampling import mix

CONTEXT_WORDS = 3000
NEAR = (-2, -1, 1, 2)  # Each of these places is counted apart, which tells a word's grammar.
_WINDOW = 5  # These are counted together, which tells its topic.
_MOST_USES = 2000  # of a word in a period, on average
_STRETCH = 2000  # tokens that go into one half together, where documents are too few


class Contexts(NamedTuple):
    """A row for each period, half and candidate, in that order."""

    counts: csr_array  # Columns are the context words at each near place, and then in the window.
    uses: NDArray[np.int64]  # periods × 2 × candidates


def count_contexts(
    parts: list[Path], periods: Periods, lemmas: pd.DataFrame, words: pd.Index, *, seed: int
) -> Contexts:
    """Count the neighbours of `words`, the candidates in the corpus's table of `lemmas`."""
    context_words = lemmas.index[:CONTEXT_WORDS]
    chance = _MOST_USES / lemmas.loc[words, range(len(periods))].clip(lower=_MOST_USES).to_numpy()
    shape = len(periods), 2, len(words)
    counts = csr_array((np.prod(shape), (len(NEAR) + 1) * CONTEXT_WORDS), dtype=np.float32)
    uses = np.zeros(counts.shape[0], np.int64)
    few = with_few_documents((origin for part in parts for origin in origins_in(part)), periods)
    is_cut = np.array([period in few for period in periods], np.uint64)
    for part in map(Sentences.load, parts):
        keys = folded(part.types["lemma"]).to_pandas()
        word, context = (known.get_indexer(keys)[part.tokens] for known in (words, context_words))
        sentence = np.repeat(np.arange(len(part.rows)), part.rows["length"])
        period = part.period_numbers(periods)[sentence]
        at = np.flatnonzero((word >= 0) & (period >= 0))
        document, offset = part.places(at)
        document ^= np.uint64(stable_seed(seed))
        half = (mix(document + is_cut[period[at]] * offset // _STRETCH) & np.uint64(1)).astype(int)
        drawn = mix(~document + offset) / 2**64 < chance[word[at], period[at]]
        at, rows = at[drawn], np.ravel_multi_index((period[at], half, word[at]), shape)[drawn]
        uses += np.bincount(rows, minlength=len(uses))
        places = [*enumerate(NEAR), *((len(NEAR), d) for d in range(-_WINDOW, _WINDOW + 1) if d)]
        cells = []
        for slot, distance in places:
            near = (at + distance).clip(0, len(word) - 1)
            seen = (near - at == distance) & (sentence[near] == sentence[at])
            seen &= context[near] >= 0
            cells.append([rows[seen], slot * CONTEXT_WORDS + context[near[seen]]])
        row, column = np.hstack(cells).astype(np.int32)
        counts += csr_array((np.ones(len(row), np.float32), (row, column)), shape=counts.shape)
    return Contexts(counts, uses.reshape(shape))
