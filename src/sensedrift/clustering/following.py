"""A word's senses as the user's labels correct them."""

from collections import Counter
from statistics import mode
from typing import NamedTuple

import numpy as np

from sensedrift.clustering.branches import Flags
from sensedrift.clustering.choosing import Labels, sums_by
from sensedrift.clustering.comparing import with_masked
from sensedrift.clustering.dictionary import looked_up
from sensedrift.clustering.spreading import Spreading
from sensedrift.models.vectors import Vectors, present, unit

_MOST_COMPARED = 1000  # labels


class Taught(NamedTuple):
    """For each use of the sample, and then for each further text."""

    senses: Labels  # the user's, or -1
    written: Flags  # whether it is an example or a definition
    distinct: int  # senses


def followed(
    own: Vectors, masked: Vectors | None, clusters: Labels, taught: Taught, cut: float | None
) -> Labels:
    """Each sampled use's sense. The user's keep their numbers, and the model's come after them.

    `clusters` are the model's senses in the sample. A use without a vector has -1.
    """
    (senses, written, count), n = taught, len(clusters)
    points, has = unit(with_masked(own, masked).astype(np.float64)), present(own) & (senses >= 0)
    found, rows = np.where(clusters >= 0, count + clusters, -1), np.flatnonzero(clusters >= 0)
    if len(rows) and (has & written).any():
        plain = unit(own.astype(np.float64))
        entries = unit(sums_by(plain[has], senses[has], count))
        is_written = np.isin(np.arange(count), senses[has & written])
        entry = looked_up(plain[rows], clusters[rows], entries, is_written, cut)
        found[rows] = np.where(entry >= 0, entry, found[rows])
    if len(rows) and len(anchors := _in_turns(senses, has & ~written)):
        places = np.full(len(senses), -1)
        places[rows] = np.arange(len(rows))
        labels = points[anchors], senses[anchors], places[anchors]
        found[rows] = Spreading(points[rows], found[rows], senses[rows], *labels, count).senses()
    return np.where(senses[:n] >= 0, senses[:n], found)


def sense_beside(vectors: Vectors, found: Labels, rows: list[int]) -> int:
    """The sense that most of some uses have, or -1. One beyond the sample has the nearest."""
    points, known = unit(vectors), np.flatnonzero(found >= 0)
    senses, members = np.unique(found[known], return_inverse=True)
    centres = unit(sums_by(points[known], members))
    votes = [
        found[row] if row < len(found) else senses[np.argmax(centres @ points[row])]
        for row in rows
        if len(senses) and present(points[[row]])[0]
    ]
    return int(mode(votes)) if votes else -1


def by_commonness(found: Labels, others: list[int]) -> dict[int, int]:
    """A new number for each sense, from the commonest on. The `others` may have no use."""
    sizes = Counter(found[found >= 0].tolist())
    order = sorted({*sizes, *others}, key=lambda sense: (-sizes[sense], sense))
    return {sense: number for number, sense in enumerate(order)}


def _in_turns(senses: Labels, labelled: Flags) -> Labels:
    """Where there are too many, a rare sense keeps its labels."""
    rows, turns = np.flatnonzero(labelled), np.zeros(labelled.sum())
    for own in (senses[rows] == sense for sense in np.unique(senses[rows])):
        turns[own] = np.random.default_rng(0).permutation(own.sum())
    return rows[np.argsort(turns, kind="stable")[:_MOST_COMPARED]]
