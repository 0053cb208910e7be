"""Uses in one document are not independent, so tests and intervals move them together."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sensedrift.models.vectors import Vectors
from sensedrift.text.records import Use
from sensedrift.uses.documents import MIN_DOCUMENTS

Documents = NDArray[np.integer]  # For each use, the number of its document or sentence.
Strata = NDArray[np.integer]  # the number of each one's value in the column that is balanced

# How the notes begin that the report and the terminal look for.
TOO_FEW, BY_SENTENCE = "too few documents", "tested on single sentences"
TOO_MANY_WORDS = f"{TOO_FEW} to test so many words"
UNTESTABLE = "not tested: the model has one vector for a whole period"


def document_numbers(uses: Sequence[Use], by_sentence: Collection[str] = ()) -> Documents:
    """Number each use's document. In the periods `by_sentence`, each sentence counts as one."""
    keys = [
        (u.period, u.token.text if u.period in by_sentence else u.origin.document) for u in uses
    ]
    return pd.factorize(pd.Series(keys, dtype=object))[0]


def document_means(vectors: Vectors, documents: Documents) -> Vectors:
    """Each document's mean. However many uses it has, it counts once."""
    return pd.DataFrame(vectors.astype(np.float64)).groupby(documents).mean().to_numpy()


def stratum_numbers(uses: Sequence[Use], balance: str | None) -> Strata:
    return pd.factorize(pd.Series([use.origin.value(balance) for use in uses], dtype=object))[0]


def document_strata(strata: Strata, documents: Documents) -> Strata:
    """Each document's stratum, in the order of `document_means`."""
    return strata[np.unique(documents, return_index=True)[1]]


def shuffled_within(strata: Strata, rng: np.random.Generator, times: int) -> NDArray[np.intp]:
    """Random permutations, one a row, in which everything stays in its stratum."""
    orders = np.tile(np.arange(len(strata)), (times, 1))
    for members in (strata == stratum for stratum in np.unique(strata)):
        orders[:, members] = rng.permuted(orders[:, members], axis=1)
    return orders


def dealt_for_chance(uses: Sequence[Use], few: dict[str, int]) -> Documents:
    """Number the documents to deal. A period with too `few` of them goes by its sentences."""
    return document_numbers(uses, [period for period, n in few.items() if n < MIN_DOCUMENTS])
