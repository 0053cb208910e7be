"""Correlation clustering (Bansal et al. 2004), as Word Usage Graphs use it to find senses."""

import random
from collections import Counter, defaultdict

Edges = dict[tuple[str, str], float]  # Positive ones pull uses together, and negative ones push.
_Graph = list[dict[int, float]]

_STARTS = 4
_SHAKES = 25  # for each start


def loss(edges: Edges, clusters: dict[str, int]) -> float:
    """The positive weight between clusters, plus the negative weight within them."""
    return sum(abs(w) for (a, b), w in edges.items() if (clusters[a] == clusters[b]) != (w > 0))


def correlation_clusters(nodes: list[str], edges: Edges, *, seed: int) -> dict[str, int]:
    """Cluster the nodes by the best of several local searches. Cluster 0 is the largest."""
    nodes, rng = sorted(nodes), random.Random(seed)
    number = {node: index for index, node in enumerate(nodes)}
    graph: _Graph = [{} for _ in nodes]
    for (a, b), weight in sorted(edges.items()):
        graph[number[a]][number[b]] = graph[number[b]][number[a]] = weight

    def cost(labels: list[int]) -> float:
        return loss(edges, dict(zip(nodes, labels, strict=True)))

    def search() -> list[int]:
        best = _descend(graph, list(range(len(nodes))), rng)
        for _ in range(_SHAKES):
            share = rng.random() / 2
            shaken = [~i if rng.random() < share else label for i, label in enumerate(best)]
            best = min(_descend(graph, shaken, rng), best, key=cost)
        return best

    labels = min((search() for _ in range(_STARTS)), key=cost)
    by_size = {label: rank for rank, (label, _) in enumerate(Counter(labels).most_common())}
    return {node: by_size[label] for node, label in zip(nodes, labels, strict=True)}


def _descend(graph: _Graph, labels: list[int], rng: random.Random) -> list[int]:
    """Move single nodes while that helps, then whole clusters, then single nodes again."""
    labels = _moved(graph, labels, rng)
    if len(set(labels)) == len(graph):
        return labels
    merged: _Graph = [defaultdict(float) for _ in set(labels)]
    for node, neighbours in enumerate(graph):
        for neighbour, weight in neighbours.items():
            if labels[node] != labels[neighbour]:
                merged[labels[node]][labels[neighbour]] += weight
    above = _descend(merged, list(range(len(merged))), rng)
    return _moved(graph, [above[label] for label in labels], rng)


def _moved(graph: _Graph, labels: list[int], rng: random.Random) -> list[int]:
    """Move each node to the cluster that pulls most, or to a new one. Labels then count from 0."""
    labels, fresh = list(labels), len(graph)
    waiting = dict.fromkeys(rng.sample(range(len(graph)), len(graph)))
    while waiting:
        node, _ = waiting.popitem()
        pull = {labels[node]: 0.0, fresh: 0.0}
        for neighbour, weight in graph[node].items():
            pull[labels[neighbour]] = pull.get(labels[neighbour], 0) + weight
        if (best := max(pull, key=pull.__getitem__)) != labels[node]:
            labels[node], fresh = best, fresh + 1
            waiting |= dict.fromkeys(graph[node])
    numbers = {label: index for index, label in enumerate(dict.fromkeys(labels))}
    return [numbers[label] for label in labels]
