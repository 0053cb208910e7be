"""What a word scores without any change, and scores that do not depend on the sample's size."""

from collections.abc import Iterator

import numpy as np

from sensedrift.change.measures import BY_NEIGHBOURS, measure_named
from sensedrift.models.vectors import Flags, Vectors, unit
from sensedrift.senses.documents import Documents

_DEALS = 8
_AT_ANY_SIZE = 0.5  # of the spread. It is about what chance gives with 20 uses a period.


def scores_of(
    name: str,
    vectors: Vectors,
    late: Flags,
    documents: Documents,
    *,
    with_chance: bool = False,
) -> dict[str, float]:
    """The `raw` measure and its `score`, and `chance` where that is needed or asked for.

    In a smaller sample the nearest use is further away. So for `amd` and `samd`, the chance of this
    sample gives way to one that is the same at any size. To merely subtract it would also drop
    how varied the word is, and rankings then agree far less with people's.
    """
    raw = float(measure_named(name)(vectors[~late], vectors[late]))
    if not (with_chance or name in BY_NEIGHBOURS):
        return {"raw": raw, "score": raw}
    chance, score = by_chance(name, vectors, int(late.sum()), documents), raw
    if name in BY_NEIGHBOURS:
        score = max(0, raw - chance + chance_at_any_size(vectors))
    return {"raw": raw, "score": score, "chance": chance}


def by_chance(name: str, vectors: Vectors, late: int, documents: Documents) -> float:
    """The mean of a measure over random `deals` of the documents."""
    measure = measure_named(name)
    return float(np.mean([measure(vectors[~d], vectors[d]) for d in deals(late, documents)]))


def deals(late: int, documents: Documents) -> Iterator[Flags]:
    """Yield which uses are late, when whole documents are dealt at random until `late` uses are.

    Only the last document is cut, so that the periods keep their sizes.
    """
    rng, numbers = np.random.default_rng(0), np.unique(documents, return_inverse=True)[1]
    for _ in range(_DEALS):
        order = np.argsort(rng.permutation(numbers.max() + 1)[numbers], kind="stable")
        yield np.argsort(order) < late


def chance_at_any_size(vectors: Vectors) -> float:
    """The chance level that a score takes in place of its own sample's."""
    return _AT_ANY_SIZE * spread(vectors)


def spread(vectors: Vectors) -> float:
    """The mean cosine distance between two different uses."""
    n, centre = len(vectors), unit(vectors).mean(axis=0)
    return float((1 - centre @ centre) * n / (n - 1))
