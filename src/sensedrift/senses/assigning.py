"""A sense for any use of a word, learnt from uses that have one."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from sensedrift.models.vectors import Flags, Labels, Vectors, concatenate, present, unit
from sensedrift.senses.stored import Division

_LOOSENESS = 30  # the inverse of the penalty on the weights
_STRANGEST = 0.05  # of the known uses
_MOST_COMPARED = 1000
_SUREST = 0.999  # Only the user's own label is certain.


class Assigned(NamedTuple):
    senses: Labels  # A use without one has -1.
    confidence: Vectors
    followed: Flags  # whether a split took it along
    chances: dict[int, Vectors]  # by sense, each use's probability of ending in it


class Assigner:
    """Gives each use one of the model's senses, and then takes it through the user's `steps`.

    So a merge moves no other use, and a split takes only from the sense that it divides.
    """

    def __init__(
        self,
        own: Vectors,
        masked: Vectors | None,
        senses: Labels,  # the model's, of the first rows
        steps: Sequence[list[Division]] = (),
    ) -> None:
        points, rows = _joined(own, masked), np.flatnonzero(senses >= 0)
        first = Division(source=-1, rows=rows.tolist(), goals=senses[rows].tolist(), follows=False)
        self._steps = [
            {division.source: _Fork(points, division) for division in step}
            for step in ([first], *steps)
        ]
        points = points[present(points)]
        self._known = points[:: len(points) // _MOST_COMPARED + 1]
        cosines = self._known @ self._known.T - 2 * np.eye(len(self._known))
        self._usual = np.sort(cosines.max(axis=1, initial=-1))

    def __call__(self, own: Vectors, masked: Vectors | None, settled: list[int | None]) -> Assigned:
        """Each use's sense, unless that is `settled`, and the confidence in it."""
        points = _joined(own, masked)
        has = present(points) & (len(self._known) > 0)
        senses, followed = np.full(len(points), -1), np.zeros(len(points), bool)
        chances: dict[int, Vectors] = {}
        if has.any():
            senses[has], followed[has], chances = self._passed(points[has])
        senses = np.array([g if s is None else s for g, s in zip(senses, settled, strict=True)])
        confidence = np.zeros(len(points))
        of_all: dict[int, Vectors] = {sense: np.zeros(len(points)) for sense in chances}
        for sense, chance in chances.items():
            of_all[sense][has] = chance.clip(max=_SUREST)
            confidence[senses == sense] = of_all[sense][senses == sense]
        return Assigned(senses, np.where(senses >= 0, confidence, np.nan), followed, of_all)

    def _passed(self, points: Vectors) -> tuple[Labels, Flags, dict[int, Vectors]]:
        """Where the steps take each use, whether a split did, and its chance of each sense."""
        senses, followed = np.full(len(points), -1), np.zeros(len(points), bool)
        chances = {-1: self._familiar(points)}
        for forks in self._steps:
            before, former = senses.copy(), chances
            chances = defaultdict(lambda: np.zeros(len(points)))
            for source, chance in former.items():
                if not (fork := forks.get(source)):
                    chances[source] += chance
                    continue
                odds, here = fork.odds(points), before == source
                senses[here] = fork.goals[odds[here].argmax(axis=1)]
                followed |= here & (senses != source) & fork.follows
                for goal, share in zip(fork.goals.tolist(), odds.T, strict=True):
                    chances[goal] += chance * share
        return senses, followed, chances

    def _familiar(self, points: Vectors) -> Vectors:
        """Each use's familiarity: under 1 if it is further from the known uses than nearly all."""
        rank = 1 + self._usual.searchsorted((points @ self._known.T).max(axis=1))
        return np.asarray((rank / (len(self._usual) + 1) / _STRANGEST).clip(max=1))


def untaught(steps: Sequence[list[Division]], rows: Collection[int]) -> list[list[Division]]:
    """Give the steps without these rows. A division that has no others keeps them."""

    def without(division: Division) -> Division:
        pairs = zip(division.rows, division.goals, strict=False)
        kept = {row: goal for row, goal in pairs if row not in rows}
        fields = {"rows": list(kept), "goals": list(kept.values())}
        return division.model_copy(update=fields) if kept else division

    return [list(map(without, step)) for step in steps]


class _Fork:
    """A division as a logistic regression on a use's own and masked vectors."""

    def __init__(self, points: Vectors, division: Division) -> None:
        points, goals = points[division.rows], np.array(division.goals, int)
        if len(set(division.goals)) > 1 and (known := present(points)).any():
            points, goals = points[known], goals[known]
        elif len(goals) > 1:
            goals = goals[:1]
        self.goals = np.unique(goals) if len(goals) else np.array([division.source])
        self.follows = division.follows
        if len(self.goals) > 1:
            self._model = LogisticRegression(C=_LOOSENESS, max_iter=1000).fit(points, goals)

    def odds(self, points: Vectors) -> Vectors:
        """Each use's probability of each goal, with a column for each goal."""
        if len(self.goals) == 1:
            return np.ones((len(points), 1))
        return np.asarray(self._model.predict_proba(points))


def _joined(own: Vectors, masked: Vectors | None) -> Vectors:
    return unit(own) if masked is None else concatenate([own, masked], "parts")
