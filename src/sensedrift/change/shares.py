"""A sense's share of a sample, with its interval."""

import math
from typing import NamedTuple, Self

import numpy as np

from sensedrift.change.documents import Documents
from sensedrift.models.vectors import Flags

_Z = 1.959964


class Share(NamedTuple):
    uses: int
    share: float
    low: float
    high: float

    @classmethod
    def of(cls, has: Flags, documents: Documents) -> Self:
        """Wilson's 95% interval, for as many independent uses as the documents are worth."""
        share, sizes = float(has.mean()), np.bincount(documents)
        spread = ((np.bincount(documents, has) - share * sizes) ** 2).sum()
        # Where the documents all agree, each may count only once (Kish's effective size).
        worth = share * (1 - share) / spread if spread > 1e-9 else 1 / (sizes**2).sum()
        weight = _Z**2 / min(len(has), worth * len(has) ** 2)
        centre = (share + weight / 2) / (1 + weight)
        reach = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
        return cls(int(has.sum()), share, max(0, centre - reach), min(1, centre + reach))
