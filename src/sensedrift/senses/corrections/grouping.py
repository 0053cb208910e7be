"""A word's senses while the user's acts change them."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from sensedrift.models.vectors import Labels, Vectors, present, unit
from sensedrift.senses.choosing import sums_by
from sensedrift.senses.corrections.labels import Label
from sensedrift.senses.stored import Division
from sensedrift.spelling import fold

Further = tuple[int, int, int]  # a use's row, the sense that it teaches about, and its own


class Grouping:
    """Senses that change only by `merge`, `divide` and `decide`. Only `divide` takes uses along.

    The rows are the sample's, and then those of further uses. A use without a sense has -1.
    """

    def __init__(self, ids: list[str], points: Vectors, clusters: Labels) -> None:
        self.points, self.senses = unit(points.astype(np.float64)), clusters.copy()
        self.ids = ids
        self.rows = {ids[row]: int(row) for row in np.flatnonzero(present(points))}
        self.decided: dict[str, int] = {}  # by id
        self.followed = np.zeros(len(clusters), bool)
        self.namings = defaultdict[int, list[Label]](list)
        self.keys: dict[str, int] = {}
        self.born: dict[str, int] = {}  # by key, the sense that began with it
        self.notes: list[tuple[tuple[Label, ...], str]] = []
        self.touched: set[int] = set()
        self.steps: list[list[Division]] = []
        self.count = int(clusters.max(initial=-1)) + 1
        self._emptied: set[int] = set()
        self._centres: tuple[Labels, Vectors] | None = None

    def note(self, text: str, *labels: Label) -> None:
        """Record something that the user is to be told about these rows."""
        self.notes.append((labels, text))

    def new_sense(self, *, needs_uses: bool = False) -> int:
        """Add a sense and return it. Unless it `needs_uses`, it is listed even if it gets none."""
        self._emptied |= {self.count} if needs_uses else set()
        self.count += 1
        return self.count - 1

    def name_of(self, sense: int) -> str:
        return self.namings[sense][-1].sense if self.namings.get(sense) else ""

    def named(self, name: str) -> list[int]:
        return [sense for sense in sorted(self.namings) if fold(self.name_of(sense)) == fold(name)]

    def has_had(self, sense: int, name: str) -> bool:
        return any(label.sense == name for label in self.namings.get(sense, []))

    def rename(self, sense: int, label: Label) -> None:
        self.namings[sense].append(label)
        self.touched.add(sense)

    def is_sampled(self, row: int) -> bool:
        return row < len(self.senses)

    def rows_of(self, uses: Iterable[str]) -> list[int]:
        """The rows of those uses that have a vector."""
        return [self.rows[use] for use in uses if use in self.rows]

    def members(self, sense: int) -> Labels:
        return np.flatnonzero((self.senses == sense) & (sense >= 0))

    def pinned(self) -> Labels:
        """For each row of the sample, the sense that the user gave it, or -1."""
        pinned = np.full(len(self.senses), -1)
        for use, sense in self.decided.items():
            if use in self.rows and self.is_sampled(self.rows[use]):
                pinned[self.rows[use]] = sense
        return pinned

    def home(self, use: str) -> int:
        """A use's sense. Beyond the sample that is the nearest, unless the user gave it one."""
        if use in self.decided or use not in self.rows:
            return self.decided.get(use, -1)
        if self.is_sampled(row := self.rows[use]):
            return int(self.senses[row])
        if self._centres is None:
            known = np.flatnonzero(self.senses >= 0)
            senses, members = np.unique(self.senses[known], return_inverse=True)
            self._centres = senses, unit(sums_by(self.points[known], members))
        senses, centres = self._centres
        return int(senses[np.argmax(centres @ self.points[row])]) if len(senses) else -1

    def decide(self, senses: dict[str, int]) -> None:
        """Give these uses, by id, their senses. No other use moves."""
        self.touched |= {*map(self.home, senses), *senses.values()}
        self.decided |= senses
        for use, sense in senses.items():
            if use in self.rows and self.is_sampled(row := self.rows[use]):
                self.senses[row], self.followed[row], self._centres = sense, False, None

    def merge(self, source: int, goal: int) -> None:
        """Merge `source` into `goal`, which keeps its name, or else gets the source's."""
        if source == goal:
            return
        self.senses[self.senses == source], self._centres = goal, None
        for senses in self.decided, self.keys:
            senses |= {name: goal for name, sense in senses.items() if sense == source}
        self.namings[goal] = self.namings.pop(source, []) + self.namings[goal]
        self.touched.add(goal)
        self._record([Division(source=source, rows=[], goals=[goal], follows=False)])

    def divide(self, senses: Labels, further: Iterable[Further]) -> None:
        """Give the sample new senses. Its uses and the `further` ones will teach the others."""
        changed, taught = senses != self.senses, defaultdict[int, dict[int, int]](dict)
        for row, source, goal in further:
            taught[source][row] = goal
        divisions = []
        for source in sorted({*self.senses[changed].tolist(), *taught}):
            members = self.members(source).tolist()
            by_row = dict(zip(members, senses[members].tolist(), strict=True)) | taught[source]
            rows, goals = list(by_row), list(by_row.values())
            if set(goals) != {source}:
                divisions.append(Division(source=source, rows=rows, goals=goals, follows=True))
        self.touched |= {*self.senses[changed].tolist(), *senses[changed].tolist()}
        self.followed |= changed
        self.senses, self._centres = senses, None
        self._record(divisions)

    def left(self) -> set[int]:
        """The senses that have not been merged away or wholly divided."""
        held = {*self.senses[self.senses >= 0].tolist(), *self.decided.values()}
        return (set(range(self.count)) - self._emptied) | held

    def numbers(self, counted: Labels) -> dict[int, int]:
        """The final number of each sense that is left, from the commonest of the `counted` on."""
        sizes = Counter(counted[counted >= 0].tolist())
        order = sorted(self.left(), key=lambda sense: (-sizes[sense], sense))
        return {sense: number for number, sense in enumerate(order)}

    def _record(self, divisions: list[Division]) -> None:
        self._emptied |= {division.source for division in divisions}
        self._emptied -= {goal for division in divisions for goal in division.goals}
        self.steps += [divisions] * bool(divisions)
