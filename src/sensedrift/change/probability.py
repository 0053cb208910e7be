"""The probability that a sense came, went or moved, from the word's own uses alone."""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit

from sensedrift.change.chance import deals, scores_of
from sensedrift.change.measures import sense_counts
from sensedrift.change.moves import comes_or_goes, moved_senses
from sensedrift.models.vectors import Flags, Labels, Vectors, unit
from sensedrift.senses.comparing import apart_from_rest
from sensedrift.senses.documents import Documents

_NEAREST = 3
_FEWEST, _SHARE = 3, 0.1  # of a period's uses
_TURN = 0.55  # what a sense that comes or goes adds to the strength
_FURTHEST = 1.3  # cuts. A sense that lies further off is no more surely another one.
_EVEN_SHIFT = 0.35  # gives a probability of one half
_AT_ONCE = 1000  # rows of distances


class Signs(NamedTuple):
    """The signs of a change of meaning."""

    strength: float  # of the evidence that a sense came or went
    shift: float  # the most that a sense's share surely moved, times its distance from the rest

    @classmethod
    def of(
        cls,
        compared: Vectors,
        own: Vectors,
        senses: Labels,
        late: Flags,
        documents: Documents,
        cut: float,
    ) -> Self:
        """Distances count in `cut`s. A new topic is novel too, but hardly moves the own vectors."""
        dealt = (novelty(compared, deal, documents) for deal in deals(late.sum(), documents))
        beyond_chance = max(0, novelty(compared, late, documents) - np.mean(list(dealt)))
        of_own = scores_of("samd", own, late, documents)["score"] + novelty(own, late, documents)
        counts = sense_counts(senses[~late], senses[late])
        with np.errstate(divide="ignore"):
            strength = np.log((beyond_chance + of_own) / cut)
        strength += _TURN * comes_or_goes(counts, rare=0).any()

        sizes, moved = counts.sum(axis=1, keepdims=True), list(moved_senses(counts))
        shares = counts[:, moved] / sizes
        error = np.sqrt((shares * (1 - shares) / (sizes - 1).clip(1) + 1 / sizes**2).sum(axis=0))
        apart = apart_from_rest(unit(own), np.equal.outer(moved, senses)) / cut
        shifts = (abs(shares[1] - shares[0]) - error) * apart.clip(max=_FURTHEST)
        return cls(float(strength), float(shifts.max(initial=0)))

    def probability(self, log_odds: tuple[float, float]) -> float:
        """The greater of the two signs' probabilities."""
        intercept, slope = log_odds
        of_shift = self.shift**4 / (self.shift**4 + _EVEN_SHIFT**4)
        return float(max(expit(intercept + slope * self.strength), of_shift))


def novelty(vectors: Vectors, late: Flags, documents: Documents) -> float:
    """How much nearer some uses of a period are to each other than to the other period's.

    It is the mean over the tenth of which that holds most, in the period that gives more.
    """
    points = unit(vectors)
    to_early, to_late = (_distances(points, side, documents) for side in (~late, late))
    later = np.nan_to_num(to_early - to_late)
    sides = later[late], -later[~late]
    means = (np.sort(side)[-max(_FEWEST, round(_SHARE * len(side))) :].mean() for side in sides)
    return float(max(0, *means))


def _distances(points: Vectors, side: Flags, documents: Documents) -> Vectors:
    """Each use's mean distance to its nearest on that `side`, in other documents. Or else NaN."""
    means, on_side, count = [], points[side].T, min(_NEAREST, side.sum())
    for first in range(0, len(points), _AT_ONCE):
        rows = slice(first, first + _AT_ONCE)
        same = documents[rows, None] == documents[side]
        distances = np.where(same, np.inf, 1 - points[rows] @ on_side)
        nearest = np.partition(distances, count - 1)[:, :count]
        means.append(np.ma.masked_invalid(nearest).mean(axis=1).filled(np.nan))
    return np.concatenate(means)
