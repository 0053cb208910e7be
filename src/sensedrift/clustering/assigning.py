"""A sense for any use of a word, learnt from uses that have one."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from sensedrift.clustering.choosing import Labels
from sensedrift.models.vectors import Vectors, concatenate, present, unit

_LOOSENESS = 30  # the inverse of the penalty on the weights
_STRANGEST = 0.05  # of the known uses
_MOST_COMPARED = 1000
_SUREST = 0.999  # Only the user's own label is certain.


class Assigner:
    """Logistic regression on a use's own and masked vectors. A use without a sense has -1."""

    def __init__(self, own: Vectors, masked: Vectors | None, senses: Labels) -> None:
        points = _joined(own, masked)
        known = present(points) & (senses >= 0)
        points, self._senses = points[known], np.unique(senses[known])
        if len(self._senses) > 1:
            self._model = LogisticRegression(C=_LOOSENESS, max_iter=1000).fit(points, senses[known])
        self._known = points[:: len(points) // _MOST_COMPARED + 1]
        others = self._known @ self._known.T - 2 * np.eye(len(self._known))
        self._usual = np.sort(others.max(axis=1, initial=-1))

    def __call__(
        self, own: Vectors, masked: Vectors | None, settled: list[int | None]
    ) -> tuple[Labels, Vectors]:
        """Each use's sense, unless that is `settled`, and the confidence in it."""
        points = _joined(own, masked)
        chances = np.zeros((len(points), max([0, *self._senses, *filter(None, settled)]) + 1))
        if (has := present(points) & (len(self._senses) > 0)).any():
            odds = self._model.predict_proba(points[has]) if self._senses[1:].size else 1
            chances[np.ix_(has, self._senses)] = odds * self._familiar(points[has])[:, None]
        guessed = np.where(has, chances.argmax(axis=1), -1)
        senses = np.array([g if s is None else s for g, s in zip(guessed, settled, strict=True)])
        confidence = chances[np.arange(len(points)), senses].clip(max=_SUREST)
        return senses, np.where(senses >= 0, confidence, np.nan)

    def _familiar(self, points: Vectors) -> Vectors:
        """It is under 1 for a use that is further from the known ones than nearly all of those."""
        rank = 1 + self._usual.searchsorted((points @ self._known.T).max(axis=1))
        return np.asarray((rank / (len(self._usual) + 1) / _STRANGEST).clip(max=1))


def _joined(own: Vectors, masked: Vectors | None) -> Vectors:
    return unit(own) if masked is None else concatenate([own, masked], "parts")
