"""The acts that give uses another sense, and may take others along."""

from collections import defaultdict
from itertools import chain

import numpy as np

from sensedrift.models.vectors import Flags, Labels, Vectors, unit
from sensedrift.senses.choosing import means_by, sums_by
from sensedrift.senses.corrections.grouping import Grouping
from sensedrift.senses.corrections.labels import Act, Label, name_key
from sensedrift.senses.corrections.locating import VOID, Locator
from sensedrift.senses.corrections.splitting import going_along
from sensedrift.senses.corrections.spreading import Anchor, spread
from sensedrift.spelling import fold

_CLUSTER = 4  # times as much as the use itself counts towards its fit
_NEAREST, _MARGIN = 0.02, 0.12  # a share of the uses; a share of the cut


class Moving:
    """Moves uses. Examples and definitions go by the `cut` and the `plain`, unmasked vectors."""

    def __init__(
        self, grouping: Grouping, locator: Locator, plain: Vectors, cut: float | None
    ) -> None:
        self._grouping, self._locator, self._plain, self._cut = grouping, locator, plain, cut

    def move(self, labels: list[Label]) -> None:
        """Move just these uses. An export may repeat a decision under any name its sense had."""
        grouping = self._grouping
        earlier = {row.id: grouping.decided.get(row.id, -1) for row in labels if row.exported}
        labels = [row for row in labels if not grouping.has_had(earlier.get(row.id, -1), row.sense)]
        for label, goal in (goals := self._goals(labels)):
            if label.exported and earlier[label.id] not in (-1, goal):
                text = "this disagrees with an earlier table about its use, and counts"
                grouping.note(text, label)
        grouping.decide({label.id: goal for label, goal in goals})

    def split(self, labels: list[Label]) -> None:
        """Take from each sense the uses that are like those that were taken out of it."""
        goals = self._goals(labels)
        for goal in dict.fromkeys(goal for _, goal in goals):
            sources, shares = defaultdict(list), {}
            for label in (label for label, sense in goals if sense == goal):
                sources[home := self._locator.home(label)].append(label.id)
                shares[home] = label.share
            self._take_along(goal, sources, shares)
            self._grouping.decide(dict.fromkeys(chain.from_iterable(sources.values()), goal))

    def draw(self, labels: list[Label]) -> None:
        """Take from every other sense the uses that are like the decided ones, or else like all."""
        grouping = self._grouping
        for label in labels:
            goal = self._locator.sense(label.goal) if label.goal else self._named(label.sense)
            if goal < 0:
                grouping.note(VOID, label)
                continue
            decided = [use for use, sense in grouping.decided.items() if sense == goal]
            uses = decided or [grouping.ids[row] for row in grouping.members(goal)]
            others = np.unique(grouping.senses[grouping.senses >= 0]).tolist()
            self._take_along(goal, dict.fromkeys(others, uses), {})

    def spread(self, labels: list[Label]) -> None:
        grouping, goals = self._grouping, self._goals(labels)
        anchors = [
            Anchor(grouping.rows[label.id], goal, self._locator.home(label), bool(label.source))
            for label, goal in goals
            if label.id in grouping.rows and grouping.decided.get(label.id) != goal
        ]
        for label, _ in goals:
            grouping.decided.pop(label.id, None)
        spread(grouping, anchors)
        grouping.decide({label.id: goal for label, goal in goals})

    def look_up(self, labels: list[Label], every: list[Label]) -> None:
        """Let examples and definitions draw the uses that fit them, from any sense."""
        grouping, goals = self._grouping, self._goals(labels)
        written = [(label.id, goal) for label, goal in goals if label.id in grouping.rows]
        if not written or not len(rows := np.flatnonzero(grouping.senses >= 0)):
            return
        beside = [row for row in every if (row.table, row.act) == (labels[0].table, Act.LABEL)]
        uses = dict(written) | {label.id: goal for label, goal in self._goals(beside)}
        known = {grouping.rows[use]: goal for use, goal in uses.items() if use in grouping.rows}
        senses, members = np.unique(list(known.values()), return_inverse=True)
        plain = unit(self._plain.astype(np.float64))
        entries = unit(sums_by(plain[list(known)], members))
        is_written = np.isin(senses, [goal for _, goal in written])
        entry = looked_up(plain[rows], grouping.senses[rows], entries, is_written, self._cut)
        going, assigned = (entry >= 0) & (grouping.pinned()[rows] < 0), grouping.senses.copy()
        assigned[rows[going]] = senses[entry[going]]
        further = [(grouping.rows[use], grouping.home(use), goal) for use, goal in written]
        grouping.divide(assigned, further)

    def _take_along(
        self, goal: int, sources: dict[int, list[str]], shares: dict[int, float]
    ) -> None:
        """Move to the goal, from each source, the uses that are listed for it and their like.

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

    def _goals(self, labels: list[Label]) -> list[tuple[Label, int]]:
        """Pair each label with its goal, found by key or else by name, which may make a sense."""
        grouping, goals = self._grouping, []
        keyed = {key: self._locator.sense(key) for key in {label.goal for label in labels}}
        for label in labels:
            goal = grouping.keys.get(label.goal, keyed[label.goal])
            is_new = bool(label.goal) and label.goal == label.act_id
            if goal < 0 and label.sense and (is_new or (goal := self._named(label.sense)) < 0):
                key, goal = label.goal if is_new else name_key(label.sense), grouping.new_sense()
                grouping.born[key] = grouping.keys[key] = goal
                grouping.rename(goal, label)
            name, is_typed = grouping.name_of(goal), label.table and not label.exported
            if name != label.sense and fold(name) == fold(label.sense) and is_typed:
                grouping.rename(goal, label)
            if goal < 0:
                grouping.note(VOID, label)
            else:
                goals.append((label, goal))
        return goals

    def _named(self, name: str) -> int:
        """The sense that has the name, or the one that a table made under it."""
        return next(iter(self._grouping.named(name)), self._grouping.keys.get(name_key(name), -1))


def looked_up(
    points: Vectors, clusters: Labels, entries: Vectors, is_written: Flags, cut: float | None
) -> Labels:
    """The number of the nearest entry that each use fits, or -1 if none does or it is not written.

    Made-up sentences lie apart from a corpus's. So a use fits if it is within the `cut`, and about
    as near as any are. A model without a cut gets one from how varied the word is.
    """
    centres = means_by(points, clusters)[clusters]
    within, overall = 1 - (points * centres).sum(axis=1).mean(), 1 - np.sum(points.mean(0) ** 2)
    cut = cut or max(2 * within, overall)
    distances = 1 - unit(points + _CLUSTER * unit(centres)) @ entries.T
    fits = distances <= np.minimum(cut, np.quantile(distances, _NEAREST, axis=0) + _MARGIN * cut)
    nearest = np.where(fits, points @ entries.T, -1).argmax(axis=1)
    return np.where(fits.any(axis=1) & is_written[nearest], nearest, -1)
