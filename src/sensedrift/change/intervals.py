"""How much a score would differ in another sample of documents."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import stdtrit

from sensedrift.change.chance import chance_at_any_size
from sensedrift.change.measures import BY_NEIGHBOURS, jsd, measure_named
from sensedrift.config.change import SENSE_MEASURES
from sensedrift.senses.documents import Documents

Side = tuple[NDArray[Any], Documents]  # a period's vectors or senses, with their documents

_RESAMPLES = 100
_RESAMPLED_USES = 300  # of a period


def margin(name: str, early: Side, late: Side, rng: np.random.Generator) -> float:
    """Half the 95% interval of a measure's score, from resampling each period's documents.

    The bootstrap is too sure of a few documents, so it is widened as Student's interval is.
    """
    measure = jsd if name in SENSE_MEASURES else measure_named(name)
    terms = [
        (measure(a, b), chance_at_any_size(np.vstack([a, b])) if name in BY_NEIGHBOURS else 0)
        for a, b in zip(_resamples(*early, rng), _resamples(*late, rng), strict=True)
    ]
    variance = np.var(terms, axis=0, ddof=1).sum()
    fewest = min(len(np.unique(documents)) for _, documents in (early, late))
    return float(stdtrit(fewest - 1, 0.975) * math.sqrt(variance * fewest / (fewest - 1)))


def _resamples(
    values: NDArray[Any], documents: Documents, rng: np.random.Generator
) -> Iterator[NDArray[Any]]:
    """Draw documents with replacement. A large period is thinned, which widens the interval."""
    kept = rng.permutation(len(values))[:_RESAMPLED_USES]
    members = [kept[rows] for rows in pd.Series(kept).groupby(documents[kept]).indices.values()]
    for draw in rng.integers(len(members), size=(_RESAMPLES, len(members))):
        yield values[np.concatenate([members[index] for index in draw])]
