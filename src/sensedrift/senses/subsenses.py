"""Parts of a sense that differ between the periods: in meaning, or only in topic."""

from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from sensedrift.models.vectors import Flags, Labels, Vectors, unit
from sensedrift.senses.branches import branches
from sensedrift.senses.choosing import by_size
from sensedrift.senses.comparing import apart_from_rest
from sensedrift.senses.documents import Documents, Strata, document_strata, shuffled_within

_DEALS = 499
_MOST = 3  # parts of a sense


@dataclass
class Splitter:
    """Divides senses into parts that differ by period. Each array has a row for each use."""

    points: Vectors
    times: Labels  # the number of its period
    documents: Documents
    strata: Strata
    rng: np.random.Generator
    alpha: float = 0.01
    meanings: Vectors | None = None  # by which a part lies `least_apart` from the rest
    least_apart: tuple[float, float] = (0, 0)  # any part, and one that is `_sweeping`

    def parts(self, senses: Labels) -> Labels:
        """Each use's part of its sense. In a sense that stays whole it is -1."""
        parts = np.full(len(senses), -1)
        for sense in np.unique(senses[senses >= 0]):
            todo, done = list[Labels]([np.flatnonzero(senses == sense)]), list[Labels]()
            while todo and len(todo + done) < _MOST:
                if (inside := self._moved(rows := todo.pop())) is None:
                    done.append(rows)
                else:
                    todo += sorted([rows[inside], rows[~inside]], key=len)
            for number, rows in enumerate(todo + done):
                parts[rows] = number
            members = senses == sense
            parts[members] = by_size(parts[members]) if parts[members].any() else -1
        return parts

    def _moved(self, rows: Labels) -> Flags | None:
        """The most distinct of the branches that beat the best of nearly every deal."""
        points = unit(self.points[rows].astype(np.float64))
        groups = branches(points)
        meanings = points if self.meanings is None else unit(self.meanings[rows])
        apart = apart_from_rest(meanings, groups)
        distinct = apart >= np.take(self.least_apart, self._sweeping(rows, groups))
        groups, apart = groups[distinct], apart[distinct]
        if not len(groups):
            return None
        _, first, documents = np.unique(self.documents[rows], True, True)
        times = np.unique(self.times[rows][first], return_inverse=True)[1]
        orders = shuffled_within(document_strata(self.strata[rows], documents), self.rng, _DEALS)
        deals = np.vstack([times, times[orders]])[:, documents]
        everyone = _counts(deals, periods := times.max() + 1)
        inside = (_counts(deals[:, group], periods) for group in groups)
        ratios = np.array([_unevenness(counts, everyone) for counts in inside])
        as_high = (ratios.max(axis=0) >= ratios[:, :1] - 1e-9).mean(axis=1)
        strength = ratios[:, 0] * apart * (as_high <= self.alpha)
        return groups[strength.argmax()] if strength.max() > 0 else None

    def _sweeping(self, rows: Labels, groups: Flags) -> Flags:
        """Flag the groups with half of the word's uses in one period, and few in another."""
        in_period = np.equal.outer(self.times, np.unique(self.times)).astype(float)
        shares = groups @ in_period[rows] / in_period.sum(axis=0)
        return np.asarray((shares.max(axis=1) >= 0.5) & (shares.min(axis=1) <= 0.1))


def _counts(deals: Labels, periods: int) -> Labels:
    """Count the uses, with a row for each deal and a column for each period."""
    cells = deals + periods * np.arange(len(deals))[:, None]
    return np.bincount(cells.ravel(), minlength=periods * len(deals)).reshape(-1, periods)


def _unevenness(inside: Labels, everyone: Labels) -> Vectors:
    """The log-likelihood ratio of a group's having a share of its own in each period."""

    def fit(part: Labels, whole: Labels) -> Vectors:
        rest = whole - part
        return np.asarray((xlogy(part, part) + xlogy(rest, rest) - xlogy(whole, whole)).sum(axis=1))

    return fit(inside, everyone) - fit(*(n.sum(1, keepdims=True) for n in (inside, everyone)))
