"""When a sense's share moved."""

import numpy as np

from sensedrift.models.vectors import Vectors

_RESAMPLES = 200


def likeliest_step(
    shares: list[Vectors], level: float, rising: bool, rng: np.random.Generator
) -> tuple[int, float]:
    """The period after which the share has crossed a `level`, and how many resamples agree.

    There is a list of the documents' `shares` for each period. Where it crosses more than once,
    that step counts which leaves the least on the wrong side.
    """
    sums = []  # by period: the real one, and then the resamples'
    for share in shares[:-1]:
        drawn = rng.multinomial(n := len(share), np.full(n, 1 / n), _RESAMPLES)
        sums.append(np.vstack([np.ones(n), drawn]) @ (level - share if rising else share - level))
    step, *steps = np.cumsum(sums, axis=0).argmax(axis=0).tolist()
    return step, steps.count(step) / _RESAMPLES
