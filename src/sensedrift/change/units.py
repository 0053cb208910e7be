"""Uses in one document are not independent, so tests and intervals move them together."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sensedrift.corpora.records import Use
from sensedrift.models.vectors import Vectors

Units = NDArray[np.integer]  # For each use, the number of its document or block.

IN_BLOCKS = "tested on blocks of sentences"  # how the note of such a test begins
_BLOCKS = 20  # in a period


def units_of(uses: Sequence[Use], in_blocks: Collection[str] = ()) -> Units:
    """The periods `in_blocks` have too few documents. Their uses go in runs of nearby sentences."""
    keys: list[tuple[str | None, str | int]] = [(u.period, u.origin.document) for u in uses]
    for period in in_blocks:
        own = [index for index, use in enumerate(uses) if use.period == period]
        own.sort(key=lambda index: _place(uses[index]))
        first: dict[str, int] = {}  # A sentence stays whole.
        for rank, index in enumerate(own):
            block = first.setdefault(uses[index].token.text, rank) * _BLOCKS // len(own)
            keys[index] = period, block
    return pd.factorize(pd.Series(keys, dtype=object))[0]


def unit_means(vectors: Vectors, units: Units) -> Vectors:
    """Each document's mean. However many uses it has, it counts once."""
    return pd.DataFrame(vectors.astype(np.float64)).groupby(units).mean().to_numpy()


def _place(use: Use) -> tuple[str, list[int], str]:
    return use.origin.document, list(map(int, re.findall(r"\d+", use.id))), use.id
