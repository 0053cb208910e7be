"""The permutation tests of a difference between two periods, in their uses and in their senses."""

import math
from collections import Counter
from itertools import combinations

import numpy as np
from scipy.sparse.linalg import eigsh

from sensedrift.change.documents import (
    Documents,
    Strata,
    document_means,
    document_strata,
    shuffled_within,
)
from sensedrift.models.vectors import Flags, Vectors, unit
from sensedrift.senses.neighbours import neighbour_graph

_DEALS_PER_TEST = 20  # The least p then has a q below .05, even if it is alone among the tests.
_FEWEST_TESTS = 10_000
_DEALS = 1000  # at a time
_ALL_DEALS = 50_000  # If there are no more, each is tried once.
_ENOUGH = 20  # deals as extreme as the real one
_DIRECTIONS = 32


def most_tests(tests: int) -> int:
    """An upper bound on the tests. It grows in large steps, so more targets seldom change it."""
    return _FEWEST_TESTS * 2 ** max(0, math.ceil(math.log2(max(1, tests) / _FEWEST_TESTS)))


def change_p(
    vectors: Vectors,
    documents: Documents,
    late: Flags,
    rng: np.random.Generator,
    tests: int = 1000,
    strata: Strata | None = None,
) -> float:
    """The p-value: how often documents dealt into the periods at random differ as much as now."""
    if np.ptp(unit(vectors), axis=0).max() < 1e-6:
        return 1.0
    places = neighbourhoods(vectors, rng)
    early, later = (document_means(places[side], documents[side]) for side in (~late, late))
    if strata is not None:
        strata = np.concatenate([document_strata(strata[s], documents[s]) for s in (~late, late)])
    return permutation_p(early, later, rng, tests, strata)


def neighbourhoods(vectors: Vectors, rng: np.random.Generator) -> Vectors:
    """Each use's place in the graph of nearest neighbours, by its leading eigenvectors.

    A small new sense then counts as much as a broad trend. The periods play no part in it, and
    the order is shuffled, so that ties between equal uses cannot follow them.
    """
    order, n = rng.permutation(len(vectors)), len(vectors)
    graph = neighbour_graph(vectors[order])
    scale = (graph := graph + graph.T).sum(axis=1) ** -0.5
    graph, count = graph * scale * scale[:, None], min(_DIRECTIONS, n - 1)
    if n <= 1000:
        values, places = np.linalg.eigh(graph.toarray())
    else:
        values, places = eigsh(graph, count, which="LA", v0=rng.normal(size=n))
    return np.asarray((places * values.clip(0))[np.argsort(order), -count:])


def permutation_p(
    early: Vectors,
    late: Vectors,
    rng: np.random.Generator,
    tests: int,
    strata: Strata | None = None,
) -> float:
    """How often the rows, dealt within their strata, part as far as now. Each side needs two."""
    centred, strata = _centred(np.vstack([early, late]), strata)
    left, spread, _ = np.linalg.svd(centred, full_matrices=False)
    if spread[0] < 1e-6:
        return 1.0
    points = (left * spread / spread[0])[:, None, :_DIRECTIONS]
    return float(_dealt(points, len(early), strata, rng, tests)[0])


def shares_p(
    early: Vectors,
    late: Vectors,
    rng: np.random.Generator,
    tests: int,
    strata: Strata | None = None,
) -> Vectors:
    """Give each sense a p, from the documents' shares. A document is a row, and a sense a column.

    It is how often any sense parts as far, so it allows for their number (Westfall and Young 1993).
    """
    centred, strata = _centred(np.vstack([early, late]), strata)
    return _dealt(centred[:, :, None], len(early), strata, rng, tests)


def _centred(rows: Vectors, strata: Strata | None) -> tuple[Vectors, Strata]:
    strata = np.unique(np.zeros(len(rows)) if strata is None else strata, return_inverse=True)[1]
    return rows - document_means(rows, strata)[strata], strata


def _dealt(
    points: Vectors, a: int, strata: Strata, rng: np.random.Generator, tests: int
) -> Vectors:
    """Test centred points, as documents × statistics × dimensions. The first `a` are early.

    The distance between the means is divided by its noise, as in Welch's test. Otherwise a word
    would seem to change by merely getting rarer.
    """
    b, squares = len(points) - a, (points**2).sum(axis=-1, keepdims=True)
    rows, total = np.dstack([points, squares]).reshape(a + b, -1), squares.sum(axis=(0, 2))

    def parting(sums: Vectors) -> Vectors:
        # The points are centred, so the late ones' sum is minus the early ones'.
        sums = sums.reshape(len(sums), len(total), -1)
        square, early = np.einsum("ijk,ijk->ij", sums[..., :-1], sums[..., :-1]), sums[..., -1]
        noise = (early - square / a) / (a * (a - 1))
        noise += (total - early - square / b) / (b * (b - 1))
        return np.asarray(square / (noise + 1e-9))

    real = np.arange(a + b) < a
    observed = parting(rows[:a].sum(axis=0)[None])[0] * (1 - 1e-6) - 1e-9

    def as_extreme(sums: Vectors) -> Flags:
        return np.asarray(parting(sums).max(axis=1, keepdims=True) >= observed)

    if not strata.any() and math.comb(a + b, a) <= _ALL_DEALS:
        fewer = np.array(list(combinations(range(a + b), min(a, b))))
        sums = sum((rows[column] for column in fewer.T[1:]), rows[fewer[:, 0]])
        return np.asarray(as_extreme(sums if a <= b else rows.sum(axis=0) - sums).mean(axis=0))
    deals = real[shuffled_within(strata, rng, _DEALS)].astype(float)
    extreme, dealt = np.zeros(len(total)), 0
    while extreme.min() < _ENOUGH and dealt < _DEALS_PER_TEST * tests:
        # Shuffling the rows makes all the deals new, at a fraction of the cost of drawing them.
        (order,) = shuffled_within(strata, rng, 1)
        extreme += as_extreme(deals @ rows[order]).sum(axis=0)
        dealt += _DEALS
    return (extreme + 1) / (dealt + 1)


def least_p(early: Strata, late: Strata) -> float:
    """The least p that these documents can give. Periods with equal strata can also swap."""
    a, b = Counter(early.tolist()), Counter(late.tolist())
    return (1 + (a == b)) / math.prod(math.comb(a[s] + b[s], a[s]) for s in a)
