"""Apply the user's acts to a word's senses, one after another."""

from collections import defaultdict
from collections.abc import Callable
from itertools import chain, groupby

import numpy as np

from sensedrift.clustering.choosing import Labels, sums_by
from sensedrift.clustering.comparing import beside_sample
from sensedrift.clustering.stored import Division, Keys, Own, SensesHeader
from sensedrift.corrections.dictionary import looked_up
from sensedrift.corrections.grouping import Grouping
from sensedrift.corrections.keys import MODELS, model_keys
from sensedrift.corrections.labels import WRITTEN, Act, Label, name_key
from sensedrift.corrections.locating import Locator
from sensedrift.corrections.splitting import going_along
from sensedrift.corrections.spreading import Anchor, spread
from sensedrift.corrections.stored import excluded_by
from sensedrift.models.vectors import Vectors, unit
from sensedrift.spelling import fold

VOID = "not used, because the sense that it is about is no longer there"
RESHAPED = (
    "the model now groups the uses otherwise, so the sense that this is about was put together "
    "again from its typical uses. Check it"
)
TWO_NAMES = "one sense gets several names, and the last counts. To split it, write them under sense"


class Replay:
    """`ids` are of the sample's uses, which have `clusters`, and then of further ones.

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
        self._notes: list[tuple[int, str]] = []
        self._labels, self._ids, self._plain, self._cut = labels, ids, vectors[0], cut
        self._places = {label: place for place, label in enumerate(labels)}
        self._grouping = Grouping(ids, beside_sample(*vectors, len(clusters)), clusters)
        self._locator = Locator(self._grouping, labels)
        acts = [label for label in labels if label.act not in (Act.TYPICAL, Act.EXCLUDE)]
        self._settle(acts, MODELS)
        todays = model_keys(ids[: len(clusters)], self.senses.tolist())
        self._typical = todays.typical
        self._born = dict(todays.senses)  # by key, the sense that began with it
        self._grouping.keys |= self._born
        steps: dict[Act, Callable[[list[Label]], None]] = {
            Act.EXAMPLE: self._look_up,
            Act.RENAME: self._rename,
            Act.MERGE: self._merge,
            Act.LABEL: self._spread,
            Act.SPLIT: self._split,
            Act.MOVE: self._move,
            Act.DRAW: self._draw,
        }
        for (_, act, _), rows in groupby(acts, _step):
            steps[act](list(rows))
        self._join_namesakes()

    @property
    def senses(self) -> Labels:
        """Of the sample, and not yet numbered by commonness."""
        return self._grouping.senses

    def outcome(self, clustering: str) -> tuple[Labels, SensesHeader]:
        """The sample's senses by commonness, with -1 for an excluded use, and all about them."""
        grouping, excluded = self._grouping, excluded_by(self._labels)
        fixed = grouping.decided | dict.fromkeys(excluded, -1)
        senses = np.array(list(map(fixed.get, self._ids, self.senses.tolist())), int)
        numbers = grouping.numbers(senses)
        own = Own(
            clustering=clustering,
            names=[grouping.name_of(sense) or None for sense in numbers],
            labelled={use: numbers[sense] for use, sense in sorted(fixed.items()) if sense >= 0},
            excluded=excluded,
            followed=np.flatnonzero(grouping.followed & (senses >= 0)).tolist(),
            touched=[number for sense, number in numbers.items() if sense in grouping.touched],
            namings=[grouping.namings[sense] for sense in numbers],
        )
        first = {key: sense for key, sense in self._born.items() if grouping.keys[key] == sense}
        keys = first | grouping.keys
        numbering = [
            Division(source=sense, rows=[], goals=[number], follows=False)
            for sense, number in numbers.items()
        ]
        header = SensesHeader(
            own=own,
            keys=Keys(
                senses={key: numbers[sense] for key, sense in keys.items() if sense in numbers},
                typical=self._typical,
            ),
            read=self._ids[len(senses) :],
            steps=[*grouping.steps, numbering],
            notes=self._notes,
        )
        return np.array([numbers.get(sense, -1) for sense in senses.tolist()], int), header

    def _rename(self, labels: list[Label]) -> None:
        """In a typed table, one name for two senses merges them."""
        grouping, names = self._grouping, dict[int, str]()
        labels = [label for label in labels if not self._is_repeated(label)]
        self._settle([label for label in labels if not label.id])
        for label in labels:
            if (sense := self._home(label) if label.id else self._sense(label.source)) < 0:
                self._note(label, VOID)
                continue
            if names.setdefault(sense, fold(label.sense)) != fold(label.sense):
                self._note(label, TWO_NAMES)
            grouping.rename(sense, label)
        if labels and labels[0].table:
            self._join_namesakes({label.sense for label in labels})

    def _merge(self, labels: list[Label]) -> None:
        for label in labels:
            source, goal = self._sense(label.source), self._sense(label.goal)
            if min(source, goal) < 0:
                self._note(label, VOID)
            else:
                self._grouping.merge(source, goal)

    def _move(self, labels: list[Label]) -> None:
        for label, goal in self._goals(labels):
            self._grouping.decide(label.id, goal)

    def _split(self, labels: list[Label]) -> None:
        """Each sense gives up the uses that are like those that were taken out of it."""
        goals = self._goals(labels)
        for goal in dict.fromkeys(goal for _, goal in goals):
            sources, shares = defaultdict(list), {}
            for label in (label for label, sense in goals if sense == goal):
                sources[home := self._home(label)].append(label.id)
                shares[home] = label.share
            self._take_along(goal, sources, shares)
            for use in chain.from_iterable(sources.values()):
                self._grouping.decide(use, goal)

    def _draw(self, labels: list[Label]) -> None:
        """Every other sense gives up the uses that are like the decided ones, or else like all."""
        grouping = self._grouping
        for label in labels:
            if (goal := self._sense(label.goal) if label.goal else self._named(label.sense)) < 0:
                self._note(label, VOID)
                continue
            decided = [use for use, sense in grouping.decided.items() if sense == goal]
            uses = decided or [self._ids[row] for row in grouping.members(goal)]
            others = np.unique(self.senses[self.senses >= 0]).tolist()
            self._take_along(goal, dict.fromkeys(others, uses), {})

    def _take_along(
        self, goal: int, sources: dict[int, list[str]], shares: dict[int, float]
    ) -> None:
        """From each source, the uses that are listed for it and their like.

        In another sample few of those may be there, so at least the same share of it goes.
        """
        grouping, further = self._grouping, []
        senses, is_pinned = grouping.senses.copy(), grouping.pinned() >= 0
        for source, uses in sources.items():
            if source == goal or not (taken := grouping.rows_of(uses)):
                continue
            further += [(row, source, goal) for row in taken]
            members = grouping.members(source)
            senses[named := np.intersect1d(members, taken)] = goal
            if len(rest := np.setdiff1d(members, named)):
                fewest = int(shares.get(source, 0) * len(members)) - len(named)
                going = going_along(grouping.points[rest], grouping.points[taken], fewest)
                senses[rest[going & ~is_pinned[rest]]] = goal
        grouping.divide(senses, further)
        grouping.touched.add(goal)

    def _spread(self, labels: list[Label]) -> None:
        grouping, goals = self._grouping, self._goals(labels)
        anchors = [
            Anchor(grouping.rows[label.id], goal, self._home(label), bool(label.source))
            for label, goal in goals
            if label.id in grouping.rows and grouping.decided.get(label.id) != goal
        ]
        for label, _ in goals:
            grouping.decided.pop(label.id, None)
        spread(grouping, anchors)
        for label, goal in goals:
            grouping.decide(label.id, goal)

    def _look_up(self, labels: list[Label]) -> None:
        """Examples and definitions draw the uses that fit them, from any sense."""
        grouping, goals = self._grouping, self._goals(labels)
        written = [(label.id, goal) for label, goal in goals if label.id in grouping.rows]
        if not written or not len(rows := np.flatnonzero(self.senses >= 0)):
            return
        beside = [one for one in self._labels if _step(one) == (labels[0].table, Act.LABEL, "")]
        uses = dict(written) | {label.id: goal for label, goal in self._goals(beside)}
        known = {grouping.rows[use]: goal for use, goal in uses.items() if use in grouping.rows}
        senses, members = np.unique(list(known.values()), return_inverse=True)
        plain = unit(self._plain.astype(np.float64))
        entries = unit(sums_by(plain[list(known)], members))
        is_written = np.isin(senses, [goal for _, goal in written])
        entry = looked_up(plain[rows], self.senses[rows], entries, is_written, self._cut)
        going, found = (entry >= 0) & (grouping.pinned()[rows] < 0), self.senses.copy()
        found[rows[going]] = senses[entry[going]]
        further = [(grouping.rows[use], grouping.home(use), goal) for use, goal in written]
        grouping.divide(found, further)

    def _goals(self, labels: list[Label]) -> list[tuple[Label, int]]:
        """The sense that each gives to: by its key, or else by its name, which may make one."""
        grouping, goals = self._grouping, []
        keyed = {key: self._sense(key) for key in {label.goal for label in labels}}
        for label in labels:
            goal = grouping.keys.get(label.goal, keyed[label.goal])
            is_new = bool(label.goal) and label.goal == label.act_id
            if goal < 0 and label.sense and (is_new or (goal := self._named(label.sense)) < 0):
                key, goal = label.goal if is_new else name_key(label.sense), grouping.new_sense()
                self._born[key] = grouping.keys[key] = goal
                grouping.rename(goal, label)
            if goal >= 0 and label.act_id and label.act == Act.LABEL:
                grouping.keys[label.act_id] = goal  # A page points by it until a run has had it.
            name = grouping.name_of(goal)
            if name != label.sense and fold(name) == fold(label.sense) and _respells(label):
                grouping.rename(goal, label)
            if goal < 0:
                self._note(label, VOID)
            else:
                goals.append((label, goal))
        return goals

    def _named(self, name: str) -> int:
        """The sense that has the name, or the one that a table made under it."""
        return next(iter(self._grouping.named(name)), self._grouping.keys.get(name_key(name), -1))

    def _sense(self, key: str) -> int:
        return next(iter(self._locator.senses(key)), -1)

    def _home(self, label: Label) -> int:
        """Where its use is. What the user saw counts for more than a guess from its vector."""
        grouping, seen = self._grouping, self._locator.senses(label.source)
        home, row = grouping.home(label.id), grouping.rows.get(label.id)
        is_known = label.table and row is not None and grouping.is_sampled(row)
        return seen[0] if seen and home not in seen and not is_known else home

    def _is_repeated(self, label: Label) -> bool:
        senses = self._locator.senses(label.source) if label.exported else []
        return any(self._grouping.has_had(sense, label.sense) for sense in senses)

    def _settle(self, labels: list[Label], start: str = "") -> None:
        """The senses that the labels point at, by keys with this start."""
        users = {key: label for label in labels for key in (label.source, label.goal)}
        keys = [key for key in users if key.startswith(start) and key not in self._grouping.keys]
        for key in self._locator.settle(keys):
            self._note(users[key], RESHAPED)

    def _join_namesakes(self, names: set[str] | None = None) -> None:
        grouping = self._grouping
        for name in sorted(names or set(map(grouping.name_of, grouping.namings)) - {""}):
            for sense in (senses := grouping.named(name)):
                grouping.merge(sense, senses[0])

    def _note(self, label: Label, text: str) -> None:
        self._notes.append((self._places[label], text))


def _step(label: Label) -> tuple[str, Act, str]:
    """A typed table's rows of one kind act together."""
    act = Act.EXAMPLE if label.act in WRITTEN else label.act
    return label.table, act, label.act_id * (not label.table)


def _respells(label: Label) -> bool:
    return bool(label.table) and not label.exported
