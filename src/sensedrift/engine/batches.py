"""Which steps share a job on a cluster, so that it gets few and well-filled ones."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from graphlib import TopologicalSorter
from typing import NamedTuple, TypeVar

K = TypeVar("K", bound=Hashable)

FULL_SECONDS = 15 * 60
MOST_STEPS = 200  # A job's command names them all.


class Step(NamedTuple):
    """A step's size and kind. Only steps of one `kind` share a job, and one without has its own."""

    kind: Hashable | None
    seconds: float  # for which it would fill all of a job's cores


def batches(steps: Mapping[K, Step], inputs: Mapping[K, list[K]]) -> list[list[K]]:
    """Put every step into one batch.

    No batch waits for itself, or for a lone step that some of it does not need: along any path
    the level, or else the set of lone steps before, or else the depth rises.
    """
    depth: dict[K, int] = {}
    level: dict[K, int] = {}
    awaited: dict[K, frozenset[K]] = {}
    pools: dict[Hashable, list[K]] = defaultdict(list)
    lone = []
    for key in TopologicalSorter(inputs).static_order():
        kind, before = steps[key].kind, inputs[key]
        depth[key] = max((depth[step] + 1 for step in before), default=0)
        level[key] = max((level[step] + (steps[step].kind != kind) for step in before), default=0)
        awaited[key] = frozenset[K]().union(*(awaited[step] for step in before))
        if kind is None:
            awaited[key] |= {key}
            lone.append([key])
        else:
            pools[kind, level[key], awaited[key]].append(key)
    ordered = (sorted(pool, key=depth.__getitem__) for pool in pools.values())
    return lone + [batch for pool in ordered for batch in _filled(pool, steps)]


def _filled(pool: list[K], steps: Mapping[K, Step]) -> Iterator[list[K]]:
    batch: list[K] = []
    seconds = 0.0
    for key in pool:
        if seconds >= FULL_SECONDS or len(batch) == MOST_STEPS:
            yield batch
            batch, seconds = [], 0
        batch.append(key)
        seconds += steps[key].seconds
    yield batch
