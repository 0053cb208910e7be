"""What a table's labels on single uses say about the senses in which those lie."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sensedrift.models.vectors import Flags, Labels, Vectors
from sensedrift.senses.branches import branches
from sensedrift.senses.choosing import means_by, sums_by
from sensedrift.senses.corrections.grouping import Grouping
from sensedrift.senses.corrections.splitting import going_along

_NEAR = 1.1  # times the mean distance between two uses of one group
_SAME_GROUP, _NOISE = 0.1, 0.15  # shares of the kernel
_LIKE, _VERY_LIKE = 0.4, 0.7  # the likeness at which a use follows labels, and a lone one
_AGREEMENT, _DISAGREEMENT = 2.4, 1.2
_CHANCE = 0.01
_ROUNDS = 5
_MOST_COMPARED = 1000  # labels
_MISPLACED = 0.2  # of a sense's labels, which a guess may put into the wrong group


class Anchor(NamedTuple):
    """A labelled use."""

    row: int
    sense: int
    home: int  # the sense in which it lay, which is called its group here
    seen: bool = False  # whether the user saw it there


def spread(grouping: Grouping, anchors: list[Anchor]) -> None:
    """Give a group whose labels agree their sense, and divide one whose labels differ.

    No use leaves a group that has none of the `anchors`, or goes to a sense that has none there.
    """
    if not (grouping.senses >= 0).any():
        grouping.divide(grouping.senses, [(a.row, -1, a.sense) for a in anchors])
    elif anchors := [anchor for anchor in anchors if anchor.home >= 0]:
        spreading = _Spreading(grouping, anchors)
        senses, wholes = spreading.senses()
        further = [
            (row, home, home if wholes.get(home) == sense else sense)
            for row, sense, home, _ in anchors
            if not grouping.is_sampled(row) and spreading.open[home, sense]
        ]
        for group, sense in wholes.items():
            senses[(grouping.senses == group) & (senses == sense)] = group
        grouping.divide(senses, further)
        for group, sense in wholes.items():
            grouping.merge(group, sense)


@dataclass
class _Spreading:
    grouping: Grouping
    new: list[Anchor]

    def __post_init__(self) -> None:
        grouping = self.grouping
        self._known = np.flatnonzero(grouping.senses >= 0)
        self._points, self._groups = grouping.points[self._known], grouping.senses[self._known]
        self._is_named = np.array(list(map(bool, map(grouping.name_of, range(grouping.count)))))
        earlier = [
            Anchor(grouping.rows[use], sense, sense, seen=True)
            for use, sense in grouping.decided.items()
            if use in grouping.rows and self._is_named[sense]
        ]
        rows, self._names, self._homes, seen = np.array([*self.new, *earlier]).T
        self._anchors, sampled = grouping.points[rows], rows < len(grouping.senses)
        self._is_sure = sampled | (seen > 0)
        pinned = grouping.pinned()
        pinned[rows[sampled]] = self._names[sampled]
        self._pinned = pinned[self._known]

    def senses(self) -> tuple[Labels, dict[int, int]]:
        """The sample's senses, and the groups that take a sense whole, but for a few like uses."""
        likeness, wholes = self._likeness * self.open[self._groups], dict[int, int]()
        likeness *= self._speaks[self._groups] | (likeness > _VERY_LIKE)
        best, is_like = likeness.argmax(axis=1), likeness.max(axis=1) > _LIKE
        goals, free = np.where(is_like, best, self._groups), self._pinned < 0
        for group in np.unique(self._groups).tolist():
            members, voices = self._groups == group, np.flatnonzero(self._speaks[group])
            if not self.open[group].any():
                free[members] = False
            elif len(voices) > 1 and self._is_named[group] and group not in self._names:
                goals[members], free[members] = self._split_off(group, voices), False
            elif len(voices) <= 1:
                stays = members & (~is_like | np.isin(best, voices))
                goals[stays], free[stays] = group, False
                if len(voices) and voices[0] != group:
                    goals[stays & (extent := self._extent(group, voices[0]))] = voices[0]
                    wholes |= {group: int(voices[0])} if extent[members].all() else {}
        senses = self.grouping.senses.copy()
        goals = np.where(self._pinned < 0, goals, self._pinned)
        senses[self._known] = self._settled(goals, free, likeness)
        return senses, wholes

    @cached_property
    def open(self) -> Flags:
        """By group and sense, whether uses may go there. A guess alone opens no second way."""
        is_new = np.arange(len(self._names)) < len(self.new)
        is_spoken = np.isin(self._names, np.nonzero(self._speaks)[1])
        ways = self._speaks | (self._counts(is_new & (self._is_sure | ~is_spoken)) > 0)
        ways[~self._counts(is_new).any(axis=1)] = False
        return np.asarray(ways)

    @cached_property
    def _speaks(self) -> Flags:
        """The senses each group backs. A lone label only moves its use to a sense with more."""
        votes = self._counts(self._is_sure | self._is_inside)
        named = np.intersect1d(np.flatnonzero(self._is_named), self._groups)
        votes[named, named] += 2
        is_many = (self._counts(self._is_sure) > 1) | (votes >= _MISPLACED * votes.sum(axis=0))
        is_many[named, named] = True
        return np.asarray(((votes > 1) & is_many) | ((votes == 1) & (votes.max(axis=0) == 1)))

    def _counts(self, anchors: Flags) -> Labels:
        counts = np.zeros((self.grouping.count,) * 2, int)
        np.add.at(counts, (self._homes[anchors], self._names[anchors]), 1)
        return counts

    def _extent(self, group: int, name: int) -> Flags:
        """All of a group, or the branch in which its labels lie if that is no chance."""
        members, here = self._groups == group, (self._names == name) & (self._homes == group)
        nearest = np.argmax(self._anchors[here] @ self._points[members].T, axis=1)
        parts = np.vstack([inside := branches(self._points[members]), ~inside])
        shares = np.where(parts[:, nearest].all(axis=1), parts.mean(axis=1), 1)
        if len(parts) and len(parts) * shares.min() ** here.sum() < _CHANCE:
            members[members] = parts[shares.argmin()]
        return np.asarray(members)

    def _split_off(self, group: int, voices: Labels) -> Labels:
        """Split `voices` off a sense that was only named and has no label to weigh against them."""
        members = self._groups == group
        points, goals = self._points[members], self._pinned[members].copy()
        for name in voices[voices != group]:
            if len(rest := np.flatnonzero(goals < 0)):
                taken = self._anchors[(self._names == name) & (self._homes == group)]
                goals[rest[going_along(points[rest], taken)]] = name
        return np.where(goals < 0, group, goals)

    def _settled(self, goals: Labels, free: Flags, choices: Vectors) -> Labels:
        """Correlation clustering, in which uses that are like one sense attract each other too."""
        likeness, total, ones = self._likeness, self._likeness.sum(axis=1), np.ones(len(goals))
        # Two uses attract each other by the product of one's `mine` and the other's `theirs`.
        theirs = np.column_stack([self._points, ones, likeness, total])
        by_distance = self._points / self._unit, ones * (_NEAR - 1 / self._unit)
        by_labels = (_AGREEMENT + _DISAGREEMENT) * likeness, -_DISAGREEMENT * total
        mine = np.column_stack([*by_distance, *by_labels])
        sums = sums_by(theirs, goals, self.grouping.count)
        for _ in range(_ROUNDS):
            for row in np.flatnonzero(free):
                sums[goals[row]] -= theirs[row]
                senses = np.append(self._groups[row], np.flatnonzero(choices[row]))
                goals[row] = senses[np.argmax(sums[senses] @ mine[row])]
                sums[goals[row]] += theirs[row]
        return goals

    @cached_property
    def _likeness(self) -> Vectors:
        """Each use's likeness to each of the user's senses (a Gaussian process); 0 far from all."""
        kept = _in_turns(self._names)
        homes = np.where(self._is_sure | self._is_inside, self._homes, -1)[kept]

        def kernel(points: Vectors, groups: Labels) -> Vectors:
            near = np.exp((points @ self._anchors[kept].T - 1) / (_NEAR * self._unit))
            same = (groups[:, None] == homes) & (homes >= 0)
            return np.asarray((1 - _SAME_GROUP) * near + _SAME_GROUP * same)

        among = kernel(self._anchors[kept], homes) + _NOISE * np.eye(len(kept))
        weights = np.linalg.solve(among, (senses := np.eye(self.grouping.count))[self._names[kept]])
        likeness = (kernel(self._points, self._groups) @ weights).clip(0)
        return np.where(self._pinned[:, None] < 0, likeness, senses[self._pinned])

    @cached_property
    def _is_inside(self) -> Flags:
        """Which anchors lie within the edge of their group."""
        edges = np.full(self.grouping.count, 2 * self._unit)
        np.maximum.at(edges, self._groups, self._spread)
        distances = 1 - (self._anchors * self._centres[self._homes]).sum(axis=1)
        return np.asarray(distances <= edges[self._homes])

    @cached_property
    def _centres(self) -> Vectors:
        return means_by(self._points, self._groups, self.grouping.count)

    @cached_property
    def _spread(self) -> Vectors:
        """Each use's mean distance to those of its group."""
        return np.asarray(1 - (self._points * self._centres[self._groups]).sum(axis=1))

    @cached_property
    def _unit(self) -> float:
        return max(float(self._spread.mean()), 0.02)


def _in_turns(senses: Labels) -> Labels:
    """Pick from the senses in turns, so that a rare one keeps its labels if there are too many."""
    turns = np.zeros(len(senses))
    for members in (senses == sense for sense in np.unique(senses)):
        turns[members] = np.random.default_rng(0).permutation(members.sum())
    return np.argsort(turns, kind="stable")[:_MOST_COMPARED]
