"""The permutation tests of a difference between two periods, in their uses and in their senses."""

import math
from collections import Counter
from collections.abc import Callable
from itertools import combinations

import numpy as np
from scipy.sparse.linalg import eigsh

from sensedrift.models.vectors import Flags, Vectors, unit
from sensedrift.senses.documents import (
    Documents,
    Strata,
    document_means,
    document_strata,
    shuffled_within,
)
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
    """How often the rows, dealt within their strata, part as far as they do. Each side needs two.

    The distance between the means is divided by its noise, as in Welch's test. Otherwise a word
    would seem to change by merely getting rarer.
    """
    centred, strata = _centred(np.vstack([early, late]), strata)
    left, spread, _ = np.linalg.svd(centred, full_matrices=False)
    if spread[0] < 1e-6:
        return 1.0
    points = (left * spread / spread[0])[:, :_DIRECTIONS]
    rows, a, b = np.column_stack([points, (points**2).sum(axis=1)]), len(early), len(late)
    total = rows[:, -1].sum()

    def parting(sums: Vectors) -> Vectors:
        # The points are centred, so the late ones' sum is minus the early ones'.
        square, squares = np.einsum("ij,ij->i", sums[:, :-1], sums[:, :-1]), sums[:, -1]
        noise = (squares - square / a) / (a * (a - 1))
        noise += (total - squares - square / b) / (b * (b - 1))
        return np.asarray(square / (noise + 1e-9))[:, None]

    return float(_dealt(parting, rows, a, strata, rng, tests)[0])


def shares_p(
    early: Vectors,
    late: Vectors,
    rng: np.random.Generator,
    tests: int,
    strata: Strata | None = None,
) -> Vectors:
    """Give each sense a p, from counts with a row for each document and a column for each sense.

    It is how often any sense parts as far, so it allows for their number (Westfall and Young 1993).
    A document's n uses weigh √n, so that neither one book nor a lone use speaks for its time. Where
    that turns a sense's move around, its p is 1.
    """
    counts, a = np.vstack([early, late]), len(early)
    sizes = counts.sum(axis=1, keepdims=True)
    shares, strata = _centred(counts / sizes, strata)
    weights = np.broadcast_to(sizes**0.5, shares.shape)
    weighted = weights * shares
    rows = np.hstack([weights, weighted, weights**2, weights * weighted, weighted**2])

    def side(sums: Vectors, documents: int) -> tuple[Vectors, Vectors]:
        """The weighted mean, and its variance."""
        weight, total, *squares = np.split(sums, 5, axis=-1)
        mean = total / weight
        spread = mean**2 * squares[0] - 2 * mean * squares[1] + squares[2]
        return mean, spread / weight**2 * documents / (documents - 1)

    def rise(sums: Vectors) -> Vectors:
        (before, noise), (after, more) = side(sums, a), side(rows.sum(axis=0) - sums, len(late))
        return np.asarray((after - before) / np.sqrt((noise + more).clip(0) + 1e-9))

    of_uses = late.sum(axis=0) / late.sum() - early.sum(axis=0) / early.sum()
    p = _dealt(lambda sums: rise(sums) ** 2, rows, a, strata, rng, tests)
    return np.where(of_uses * rise(rows[:a].sum(axis=0)) < 0, 1, p)


def _centred(rows: Vectors, strata: Strata | None) -> tuple[Vectors, Strata]:
    strata = np.unique(np.zeros(len(rows)) if strata is None else strata, return_inverse=True)[1]
    return rows - document_means(rows, strata)[strata], strata


def _dealt(
    parting: Callable[[Vectors], Vectors],
    rows: Vectors,
    a: int,
    strata: Strata,
    rng: np.random.Generator,
    tests: int,
) -> Vectors:
    """Give a p for each statistic, against the greatest in a deal. The first `a` rows are early.

    `parting` takes the sums of the early rows, and gives a row of statistics for each deal.
    """
    b = len(rows) - a
    real = np.arange(a + b) < a
    observed = parting(rows[:a].sum(axis=0)[None])[0] * (1 - 1e-6) - 1e-9

    def as_extreme(sums: Vectors) -> Flags:
        return np.asarray(parting(sums).max(axis=1, keepdims=True) >= observed)

    if not strata.any() and math.comb(a + b, a) <= _ALL_DEALS:
        fewer = np.array(list(combinations(range(a + b), min(a, b))))
        sums = sum((rows[column] for column in fewer.T[1:]), rows[fewer[:, 0]])
        return np.asarray(as_extreme(sums if a <= b else rows.sum(axis=0) - sums).mean(axis=0))
    deals = real[shuffled_within(strata, rng, _DEALS)].astype(float)
    extreme, dealt = np.zeros(len(observed)), 0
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
