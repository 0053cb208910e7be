"""How often each sense occurs in each year, and which occurrences may be its first and last."""

import numpy as np
import pandas as pd
from scipy.special import logit, softmax

from sensedrift.models.vectors import Vectors
from sensedrift.senses.stored import Tally
from sensedrift.store.frames import typed

# A row for each occurrence. One without a sense has -1.
_TYPES = dict.fromkeys(["year", "last_year", "confidence"], "float32")
ROWS = typed([], _TYPES | {"sense": "int16", "guess": "int16"})

_MOST = 8  # candidates
_DOUBTFUL, _SURE = 0.01, 0.9  # chances of the sense
_FORERUNNER = 0.1  # times its chance is what a use before the first sure one is worth deciding
_ONSET = 0.1  # of a sense's uses, after which it counts as established
_LEAST = 1e-4


def tallies(rows: pd.DataFrame) -> list[Tally]:
    """Count each sense's uses by year."""
    counts = rows[rows["sense"] >= 0].groupby(["sense", "year"], dropna=False).size()
    return [
        Tally(sense=sense, year=None if pd.isna(year) else year, uses=uses)
        for (sense, year), uses in counts.items()
    ]


def candidates(rows: pd.DataFrame, sense: int, chances: Vectors, kind: str) -> list[int]:
    """List the rows that may be a sense's `first` or `last` use, from the best to decide next.

    They can lie in any sense, by their `chances` of this one. A use that the user decided has a
    confidence of 1, and the outermost such use of the sense ends the list.
    """
    years = rows["year"].to_numpy() if kind == "first" else -rows["last_year"].to_numpy()
    senses, decided = rows["sense"].to_numpy(), rows["confidence"].to_numpy() == 1
    order = np.argsort(years, kind="stable")
    order = order[~np.isnan(years[order]) & (senses[order] >= 0)]
    if not (senses[order] == sense).any():
        return []
    decided, years = decided[order], years[order]
    chances = np.where(decided, senses[order] == sense, chances[order].clip(_LEAST, 1 - _LEAST))
    confirmed = np.flatnonzero(decided & (chances == 1))[:1]
    is_open = ~decided & (years < years[confirmed].min(initial=np.inf))
    is_early = years <= years[chances >= _SURE].min(initial=np.inf)
    worth = np.maximum(_of_being_first(chances), _FORERUNNER * chances * is_early)
    worth *= is_open & (chances >= _DOUBTFUL)
    outermost = np.flatnonzero(is_open & (senses[order] == sense))[:1]
    likely = np.argsort(-worth, kind="stable")[:_MOST]
    chosen = list(dict.fromkeys([*outermost, *likely[worth[likely] > _LEAST]]))
    chosen = sorted(chosen[: _MOST - len(confirmed)], key=lambda at: -worth[at])
    return order[[*chosen, *confirmed]].tolist()


def _of_being_first(chances: Vectors) -> Vectors:
    """Each use's probability of being the first, if the sense has a steady share from then on.

    So a doubtful use just before many sure ones counts for more than one that stands alone.
    """
    established = np.searchsorted(np.cumsum(chances), _ONSET * chances.sum())
    share, prior = (np.clip(c.mean(), 0.02, 0.9) for c in (chances[established:], chances))
    odds = logit(chances.clip(1e-12, 1 - 1e-12)) - logit(prior)
    if_so = np.log(share) + odds
    either = np.logaddexp(if_so, np.log1p(-share))
    return np.asarray(softmax(if_so + np.cumsum(either[::-1])[::-1] - either))
