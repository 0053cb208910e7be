"""Apply the user's acts to a word's senses, one after another."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

import numpy as np

from sensedrift.models.vectors import Labels, Vectors
from sensedrift.senses.comparing import beside_sample
from sensedrift.senses.corrections.grouping import Grouping
from sensedrift.senses.corrections.keys import MODELS, model_keys
from sensedrift.senses.corrections.labels import WRITTEN, Act, Label
from sensedrift.senses.corrections.locating import Locator
from sensedrift.senses.corrections.moving import Moving
from sensedrift.senses.corrections.naming import Naming
from sensedrift.senses.corrections.stored import excluded_by
from sensedrift.senses.stored import Division, Keys, Own, SensesHeader


class Replay:
    """Applies acts to uses. `ids` are the sample's, which have `clusters`, and then further ones.

    An act depends on those before it and on no later one. Exclusions change no other use's sense.
    """

    def __init__(
        self,
        labels: list[Label],
        ids: list[str],
        vectors: tuple[Vectors, Vectors | None],  # the own and the masked ones
        clusters: Labels,
        cut: float | None,
    ) -> None:
        self._labels = labels
        self._grouping = grouping = Grouping(ids, beside_sample(*vectors, len(clusters)), clusters)
        acts = [label for label in labels if label.act not in (Act.TYPICAL, Act.EXCLUDE)]
        (locator := Locator(grouping, labels)).settle(acts, MODELS)
        todays = model_keys(ids[: len(clusters)], self.senses.tolist())
        self._typical, grouping.born = todays.typical, dict(todays.senses)
        grouping.keys |= todays.senses
        naming, moving = Naming(grouping, locator), Moving(grouping, locator, vectors[0], cut)
        steps: dict[Act, Callable[[list[Label]], None]] = {
            Act.EXAMPLE: partial(moving.look_up, every=labels),
            Act.RENAME: naming.rename,
            Act.MERGE: naming.merge,
            Act.LABEL: moving.spread,
            Act.SPLIT: moving.split,
            Act.MOVE: moving.move,
            Act.DRAW: moving.draw,
        }
        for (_, act, *_), rows in groupby(acts, _step):
            steps[act](list(rows))
        naming.finish()

    @property
    def senses(self) -> Labels:
        """The sample's senses, not yet numbered by commonness."""
        return self._grouping.senses

    def outcome(self, clustering: str) -> tuple[Labels, SensesHeader]:
        """The sample's senses by commonness, with -1 for an excluded use, and all about them."""
        grouping, excluded = self._grouping, excluded_by(self._labels)
        fixed = grouping.decided | dict.fromkeys(excluded, -1)
        senses = np.array(list(map(fixed.get, grouping.ids, self.senses.tolist())), int)
        numbers = grouping.numbers(senses)
        own = Own(
            clustering=clustering,
            names=[grouping.name_of(sense) or None for sense in numbers],
            labelled={use: numbers[sense] for use, sense in sorted(fixed.items()) if sense >= 0},
            excluded=excluded,
            followed=np.flatnonzero(grouping.followed & (senses >= 0)).tolist(),
            touched=[number for sense, number in numbers.items() if sense in grouping.touched],
            origins=[[grouping.keys[key] for key in self._typical].count(s) for s in numbers],
            namings=[[(act.act_id, act.sense) for act in grouping.namings[s]] for s in numbers],
        )
        first = {key: sense for key, sense in grouping.born.items() if grouping.keys[key] == sense}
        keys = {key: numbers[s] for key, s in (first | grouping.keys).items() if s in numbers}
        numbering = [
            Division(source=sense, rows=[], goals=[number], follows=False)
            for sense, number in numbers.items()
        ]
        places = {label: place for place, label in enumerate(self._labels)}
        header = SensesHeader(
            own=own,
            keys=Keys(senses=keys, typical=self._typical),
            read=grouping.ids[len(senses) :],
            steps=[*grouping.steps, numbering],
            notes=[([places[label] for label in labels], text) for labels, text in grouping.notes],
        )
        return np.array([numbers.get(sense, -1) for sense in senses.tolist()], int), header


def _step(label: Label) -> tuple[str, Act, str, bool]:
    """The key of the rows that act together, such as a typed table's rows of one kind."""
    act = Act.EXAMPLE if label.act in WRITTEN else label.act
    return label.table, act, label.act_id * (not label.table), label.exported and act == Act.MOVE
