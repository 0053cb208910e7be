"""From people's judgments of pairs of uses to ratings and senses, as in Word Usage Graphs."""

from collections import Counter, defaultdict
from statistics import fmean, median
from typing import NamedTuple

from sensedrift.text.gold.graph_clustering import correlation_clusters
from sensedrift.text.records import Rating, Use

RELATED = 2.5  # the middle of the scale, from 1 (unrelated) to 4 (identical)


class Judgment(NamedTuple):
    first: str
    second: str
    annotator: str
    value: float  # 0 is "cannot decide"


def ratings(judgments: list[Judgment]) -> dict[str, list[Rating]]:
    """Each rated pair once, under the lesser of its ids. An annotator counts once for a pair."""
    values: dict[tuple[str, ...], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for *pair, annotator, value in judgments:
        if value and pair[0] != pair[1]:
            values[tuple(sorted(pair))][annotator].append(value)
    by_use = defaultdict(list)
    for (first, second), by_annotator in sorted(values.items()):
        medians = list(map(median, by_annotator.values()))
        by_use[first].append(Rating(second, median(medians), fmean(medians)))
    return by_use


def judged_senses(judgments: list[Judgment], *, seed: int) -> dict[str, str]:
    """Cluster uses into senses, except those with no rated pair or at least half undecided."""
    balance = Counter[str]()
    for judgment in judgments:
        balance.update(dict.fromkeys(judgment[:2], 1 if judgment.value else -1))
    edges = {
        (first, rating.other): rating.median - RELATED
        for first, rated in ratings(judgments).items()
        for rating in rated
    }
    nodes = {use for pair in edges for use in pair if balance[use] > 0}
    edges = {pair: weight for pair, weight in edges.items() if nodes.issuperset(pair)}
    clusters = correlation_clusters(list(nodes), edges, seed=seed)
    return {use: str(cluster) for use, cluster in clusters.items()}


def are_isolated(judgments: list[Judgment]) -> bool:
    """Whether the rated pairs fall apart into small groups, whose senses nothing can relate.

    In a usage graph, most uses are linked by some chain of ratings.
    """
    from scipy.cluster.hierarchy import DisjointSet

    groups = DisjointSet(use for judgment in judgments for use in judgment[:2])
    for judgment in judgments:
        groups.merge(judgment.first, judgment.second)
    return max(map(len, groups.subsets()), default=0) <= len(groups) / 2


def mean_across(uses: list[Use], pair: tuple[str, str]) -> float | None:
    """COMPARE (Schlechtweg et al. 2018): the mean rating of the pairs across two periods."""
    period = {use.id: use.period for use in uses}
    across = [
        r.median for use in uses for r in use.ratings if {use.period, period[r.other]} == {*pair}
    ]
    return fmean(across) if across else None
