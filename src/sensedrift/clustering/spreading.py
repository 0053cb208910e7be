"""From labelled uses to the uses that are like them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sensedrift.clustering.branches import Flags, branches
from sensedrift.clustering.choosing import Labels, means_by, sums_by
from sensedrift.models.vectors import Vectors

_NEAR = 1.1  # times the mean distance between two uses of one group
_SAME_GROUP, _NOISE = 0.1, 0.15  # shares of the kernel
_LIKE = 0.4
_AGREEMENT, _DISAGREEMENT = 2.4, 1.2
_CHANCE = 0.01
_ROUNDS = 5


@dataclass
class Spreading:
    """The groups below `count` are the user's senses, and the others the model's."""

    points: Vectors  # of the sample, of length 1
    groups: Labels  # where they are so far
    pinned: Labels  # a labelled use's sense, or -1
    anchors: Vectors  # of labelled uses
    names: Labels  # their senses
    rows: Labels  # their rows in the sample, or -1
    count: int

    def senses(self) -> Labels:
        """A group of the model's whose labels agree takes their sense.

        Where they disagree, each use is weighed alone. Anywhere, a use can go to a like label.
        """
        best, is_like = self._likeness.argmax(axis=1), self._likeness.max(axis=1) > _LIKE
        found, free = np.where(is_like, best, self.groups), self.pinned < 0
        for group in np.unique(self.groups):
            own, voices = self.groups == group, self._voices(group)
            if len({*voices, *[group] * int(group < self.count)}) > 1:
                continue
            stays = own & (~is_like | np.isin(best, voices))
            found[stays], free[stays] = group, False
            if len(voices):
                found[stays & self._extent(group, voices[0])] = voices[0]
        return self._settled(np.where(self.pinned < 0, found, self.pinned), free)

    def _voices(self, group: int) -> Labels:
        """The senses that speak for it. A lone label only moves its use to a sense with more."""
        votes = self._votes[group]
        return np.flatnonzero((votes > 1) | ((votes == 1) & (self._votes.max(axis=0) == 1)))

    def _extent(self, group: int, name: int) -> Flags:
        """All of a group, or the branch in which its labels lie if that is no chance."""
        own, here = self.groups == group, (self.names == name) & (self._homes == group)
        nearest = np.argmax(self.anchors[here] @ self.points[own].T, axis=1)
        parts = np.vstack([found := branches(self.points[own]), ~found])
        shares = np.where(parts[:, nearest].all(axis=1), parts.mean(axis=1), 1)
        if len(parts) and len(parts) * shares.min() ** here.sum() < _CHANCE:
            own[own] = parts[shares.argmin()]
        return np.asarray(own)

    def _settled(self, found: Labels, free: Flags) -> Labels:
        """Correlation clustering, in which uses that are like one sense attract each other too."""
        likeness, total, ones = self._likeness, self._likeness.sum(axis=1), np.ones(len(found))
        # Two uses attract each other by the product of one's `mine` and the other's `theirs`.
        theirs = np.column_stack([self.points, ones, likeness, total])
        by_distance = self.points / self._unit, ones * (_NEAR - 1 / self._unit)
        by_labels = (_AGREEMENT + _DISAGREEMENT) * likeness, -_DISAGREEMENT * total
        mine = np.column_stack([*by_distance, *by_labels])
        sums = sums_by(theirs, found, len(self._centres))
        for _ in range(_ROUNDS):
            for row in np.flatnonzero(free):
                sums[found[row]] -= theirs[row]
                choices = np.append(self.groups[row], np.flatnonzero(likeness[row]))
                found[row] = choices[np.argmax(sums[choices] @ mine[row])]
                sums[found[row]] += theirs[row]
        return found

    @cached_property
    def _likeness(self) -> Vectors:
        """Of each use to each of the user's senses, by a Gaussian process. Far from all it is 0."""

        def kernel(points: Vectors, groups: Labels) -> Vectors:
            near = np.exp((points @ self.anchors.T - 1) / (_NEAR * self._unit))
            same = (groups[:, None] == self._homes) & (self._homes >= 0)
            return np.asarray((1 - _SAME_GROUP) * near + _SAME_GROUP * same)

        among = kernel(self.anchors, self._homes) + _NOISE * np.eye(len(self.names))
        weights = np.linalg.solve(among, (senses := np.eye(self.count))[self.names])
        found = (kernel(self.points, self.groups) @ weights).clip(0)
        return np.where(self.pinned[:, None] < 0, found, senses[self.pinned])

    @cached_property
    def _votes(self) -> Labels:
        """By group and sense."""
        votes, at_home = np.zeros((len(self._centres), self.count), int), self._homes >= 0
        np.add.at(votes, (self._homes[at_home], self.names[at_home]), 1)
        return votes

    @cached_property
    def _homes(self) -> Labels:
        """A use from outside the sample is in the nearest group, unless it is beyond its edge."""
        distances = 1 - self.anchors @ self._centres.T
        nearest, edges = distances.argmin(axis=1), np.full(len(self._centres), 2 * self._unit)
        np.maximum.at(edges, self.groups, self._spread)
        outside = np.where(distances.min(axis=1) <= edges[nearest], nearest, -1)
        return np.where(self.rows >= 0, self.groups[self.rows], outside)

    @cached_property
    def _centres(self) -> Vectors:
        return means_by(self.points, self.groups, self.count)

    @cached_property
    def _spread(self) -> Vectors:
        """Each use's mean distance to those of its group."""
        return np.asarray(1 - (self.points * self._centres[self.groups]).sum(axis=1))

    @cached_property
    def _unit(self) -> float:
        return max(float(self._spread.mean()), 0.02)
