"""Which senses came, went or moved by a large share between two periods."""

from collections.abc import Sequence

import numpy as np

from sensedrift.change.binary import absent_and_established
from sensedrift.change.kinds import ChangeKind
from sensedrift.models.vectors import Flags, Labels

LARGE = 0.25  # of the uses
RARE, RISE = 0.1, 5  # A sense that came had at most this share, which grew so many times.


def moved_senses(
    counts: Labels, limits: Sequence[int] | None = None, grouped: bool = False
) -> dict[int, ChangeKind]:
    """Give the kind of each sense's move, from the `counts` of uses by period and sense.

    A sense that merely makes room for one that came, or fills that of one that went, has not moved.
    """
    shares, turned = _shares(counts), comes_or_goes(counts, limits)
    rise, (among_rest,) = shares[1] - shares[0], np.diff(_shares(counts * ~turned), axis=0)
    large = (np.minimum(abs(rise), abs(among_rest)) >= LARGE) & (rise * among_rest > 0)
    large &= absent_and_established(counts, limits)[1].any(axis=0)
    large &= (counts * ~turned).any(axis=1).all()
    kinds = {}
    for sense in np.flatnonzero(turned | large).tolist():
        if grouped:
            kinds[sense] = ChangeKind.GROUPS_SENSE if turned[sense] else ChangeKind.OTHER_SHARES
        elif turned[sense]:
            kinds[sense] = ChangeKind.NEW_SENSE if rise[sense] > 0 else ChangeKind.LOST_SENSE
        else:
            kinds[sense] = ChangeKind.SHIFT
    return kinds


def comes_or_goes(counts: Labels, limits: Sequence[int] | None = None, rare: float = RARE) -> Flags:
    """Flag the senses that one period all but lacks, and that are established in the other.

    Without the user's `limits`, a `rare` share counts as lacking, since some uses are misfiled.
    """
    absent, established = absent_and_established(counts, limits)
    absent &= (shares := _shares(counts)) < shares[::-1]
    if not limits:
        absent = (absent | (shares <= rare)) & (RISE * shares <= shares[::-1] + 1e-9)
    return np.asarray((absent & established[::-1]).any(axis=0))


def in_words(sense: int, shares: dict[str, float]) -> str:
    """Tell a sense's shares by period, for a note."""
    return f"sense {sense} has " + " and ".join(f"{s:.0%} in {p}" for p, s in shares.items())


def _shares(counts: Labels) -> np.ndarray:
    return np.asarray(counts / counts.sum(axis=1, keepdims=True).clip(1))
