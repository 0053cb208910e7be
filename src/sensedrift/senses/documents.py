"""Uses in one document are not independent, so tests and intervals move them together."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sensedrift.models.vectors import Vectors
from sensedrift.text.records import Use
from sensedrift.uses.documents import MIN_DOCUMENTS
from sensedrift.uses.tables import UsesHeader

Documents = NDArray[np.integer]  # For each use, the number of its document or sentence.
Strata = NDArray[np.integer]  # the number of each one's value in the column that is balanced

# How the notes begin that the report and the terminal look for.
TOO_FEW, BY_SENTENCE = "too few documents", "tested on single sentences"
TOO_MANY_WORDS = f"{TOO_FEW} to test so many words"
UNTESTABLE = "not tested: the model has one vector for a whole period"


def document_numbers(
    uses: Sequence[Use], by_sentence: Collection[str] = (), deal_by: str | None = None
) -> Documents:
    """Number each use's document. Those of a period that share a value in `deal_by` are one.

    In the periods `by_sentence`, each sentence counts as one.
    """
    keys = [
        (use.period, use.token.text if use.period in by_sentence else use.origin.unit(deal_by))
        for use in uses
    ]
    return pd.factorize(pd.Series(keys, dtype=object))[0]


def document_means(vectors: Vectors, documents: Documents) -> Vectors:
    """Each document's mean. However many uses it has, it counts once."""
    return pd.DataFrame(vectors.astype(np.float64)).groupby(documents).mean().to_numpy()


def stratum_numbers(uses: Sequence[Use], documents: Documents, balance: str | None) -> Strata:
    """Number each use's stratum. An author of several genres is among those of the same ones."""
    values = defaultdict[int, set[str]](set)
    for use, document in zip(uses, documents.tolist(), strict=True):
        values[document].add(use.origin.value(balance))
    strata = [frozenset(values[document]) for document in documents.tolist()]
    return pd.factorize(pd.Series(strata, dtype=object))[0]


def document_strata(strata: Strata, documents: Documents) -> Strata:
    """Each document's stratum, in the order of `document_means`."""
    return strata[np.unique(documents, return_index=True)[1]]


def shuffled_within(strata: Strata, rng: np.random.Generator, times: int) -> NDArray[np.intp]:
    """Random permutations, one a row, in which everything stays in its stratum."""
    orders = np.tile(np.arange(len(strata)), (times, 1))
    for members in (strata == stratum for stratum in np.unique(strata)):
        orders[:, members] = rng.permuted(orders[:, members], axis=1)
    return orders


def dealt_for_chance(uses: Sequence[Use], text: UsesHeader) -> Documents:
    """Number the documents to deal. A period with too few of them goes by its sentences."""
    few = [period for period, n in text.documents.items() if n < MIN_DOCUMENTS]
    return document_numbers(uses, few, text.deal_by)
