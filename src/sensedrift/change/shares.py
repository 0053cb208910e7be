"""A sense's share of a sample, with its interval."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from sensedrift.models.vectors import Flags
from sensedrift.senses.documents import Documents

Z = 1.959964  # for 95%


class Share(NamedTuple):
    uses: int
    share: float
    low: float
    high: float

    @classmethod
    def of(cls, has: Flags, documents: Documents, worth: float | None = None) -> Self:
        """Wilson's 95% interval, for as many independent uses as the documents are worth.

        Where the documents all agree, a use has the given `worth`, or else each document may count
        only once (Kish's effective size).
        """
        share, least = float(has.mean()), len(has) / (np.bincount(documents) ** 2).sum()
        size = len(has) * (_worth(has, documents) or max(least, worth or 0))
        return cls(int(has.sum()), share, *map(float, wilson(share, size)))


def wilson(share: ArrayLike, size: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's 95% interval of a share among `size` independent uses, which may be infinite."""
    share, weight = np.asarray(share), Z**2 / np.asarray(size)
    centre = (share + weight / 2) / (1 + weight)
    reach = np.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return np.clip(centre - reach, 0, share), np.clip(centre + reach, share, 1)


def rise_interval(*sides: tuple[Flags, Documents]) -> tuple[float, float]:
    """Newcombe's 95% interval of the second share less the first.

    A period without the sense is taken to be as bursty as the other.
    """
    early, late = (Share.of(*a, _worth(*b)) for a, b in zip(sides, sides[::-1], strict=True))
    down = math.hypot(late.share - late.low, early.high - early.share)
    up = math.hypot(late.high - late.share, early.share - early.low)
    return late.share - early.share - down, late.share - early.share + up


def _worth(has: Flags, documents: Documents) -> float | None:
    """What a use is worth in independent ones. Documents that all agree do not tell."""
    share = float(has.mean())
    spread = ((np.bincount(documents, has) - share * np.bincount(documents)) ** 2).sum()
    return min(1, len(has) * share * (1 - share) / spread) if spread > 1e-9 else None
