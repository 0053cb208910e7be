"""When a word changed."""

from typing import Any

import numpy as np

from sensedrift.models.vectors import Vectors

_RESAMPLES = 200


def likeliest_time(documents: dict[str, Vectors], rng: np.random.Generator) -> dict[str, Any]:
    """The two periods between which a single step explains the documents' vectors best.

    `support` is the share of resamples of the documents that agree.
    """
    if len(documents) < 2:
        return {}
    sizes = np.array(list(map(len, documents.values())))
    before = sizes.cumsum()[:-1, None]
    sums = []  # by period: the real one, and then the resamples'
    for means in documents.values():
        drawn = rng.multinomial(len(means), np.full(len(means), 1 / len(means)), _RESAMPLES)
        sums.append(np.vstack([np.ones(len(means)), drawn]) @ means)
    running = np.cumsum(sums, axis=0)
    excess = running[:-1] - before[..., None] / sizes.sum() * running[-1]
    step, *steps = ((excess**2).sum(axis=-1) / (before * (sizes.sum() - before))).argmax(axis=0)
    period_a, period_b = list(documents)[step : step + 2]
    return {"period_a": period_a, "period_b": period_b, "support": steps.count(step) / _RESAMPLES}
