"""Which of today's senses a table's keys stand for, after another seed, sample or model too."""

from collections import Counter, defaultdict

import numpy as np

from sensedrift.senses.corrections.grouping import Grouping
from sensedrift.senses.corrections.keys import EXPORTS, grouping_of
from sensedrift.senses.corrections.labels import Act, Label
from sensedrift.senses.corrections.splitting import nearest_mean

VOID = "not used, because the word has no such sense"
RESHAPED = (
    "the senses are no longer as they were when this was written, so its sense was put together "
    "again from typical uses. Check it"
)


class Locator:
    """Finds a key's sense. While senses are as the user saw them, its typical uses lie in one."""

    def __init__(self, grouping: Grouping, labels: list[Label]) -> None:
        self._grouping, self._typical = grouping, defaultdict[str, list[str]](list)
        self._odd: set[str] = set()  # keys that have only uses which the user put there
        for label in dict.fromkeys(label for label in labels if label.act == Act.TYPICAL):
            self._odd |= {label.goal} if label.exported else set()
            if label.id in grouping.rows and label.id not in self._typical[label.goal]:
                self._typical[label.goal].append(label.id)

    def senses(self, key: str) -> list[int]:
        """The senses that a key may stand for, the likeliest first."""
        return [self._grouping.keys[key]] if key in self._grouping.keys else list(self._votes(key))

    def sense(self, key: str) -> int:
        return next(iter(self.senses(key)), -1)

    def home(self, label: Label) -> int:
        """The sense of a label's use. What the user saw outweighs a guess from its vector."""
        grouping, seen = self._grouping, self.senses(label.source)
        home, row = grouping.home(label.id), grouping.rows.get(label.id)
        is_known = label.table and row is not None and grouping.is_sampled(row)
        return seen[0] if seen and home not in seen and not is_known else home

    def settle(self, labels: list[Label], start: str = "") -> None:
        """Make one sense of each of their keys that has this start, by joining and dividing."""
        users = {key: label for label in labels for key in (label.source, label.goal)}
        keys = [key for key in users if key.startswith(start) and key not in self._grouping.keys]
        for prefix in dict.fromkeys(map(grouping_of, keys)):
            votes = {key: self._votes(key) for key in self._typical if grouping_of(key) == prefix}
            if prefix.startswith(EXPORTS):
                self._add_unshared(votes)
            held = {sense for key in votes.keys() - self._odd for sense in votes[key]}
            for key in self._odd.intersection(votes):  # They say nothing of the uses around them.
                votes[key] = {sense: n for sense, n in votes[key].items() if sense not in held}
            parts: dict[str, list[int]] = {key: [] for key in keys if votes.get(key)}
            for sense in sorted({sense for key in parts for sense in votes[key]}):
                fewest = min(votes[key][sense] for key in parts if sense in votes[key])
                rivals = [key for key in votes if 2 * votes[key].get(sense, 0) >= fewest]
                for key, part in self._divided(sense, rivals, list(parts)).items():
                    parts[key].append(part)
                    if len(rivals) > 1 or len(parts[key]) > 1:
                        self._grouping.note(RESHAPED, users[key])
            for key, senses in parts.items():
                for sense in senses:
                    self._grouping.merge(sense, senses[0])
                    self._grouping.keys[key] = senses[0]

    def _votes(self, key: str) -> dict[int, int]:
        """The senses that hold many of its typical uses, and how many."""
        votes = Counter(map(self._grouping.home, self._typical.get(key, []))).most_common()
        return {sense: count for sense, count in votes if sense >= 0 and 2 * count >= votes[0][1]}

    def _add_unshared(self, votes: dict[str, dict[int, int]]) -> None:
        """Add votes where no other key has uses: an export's sense may include a small one."""
        homes = {key: Counter(map(self._grouping.home, self._typical[key])) for key in votes}
        totals = sum(homes.values(), Counter[int]())
        for key, counts in homes.items():
            votes[key] |= {s: n for s, n in counts.items() if s >= 0 and 1 < n == totals[s]}

    def _divided(self, sense: int, rivals: list[str], wanted: list[str]) -> dict[str, int]:
        """Each wanted key's part of a sense that the model now gives to all the `rivals`."""
        grouping = self._grouping
        if len(rivals) == 1:
            return {rivals[0]: sense}
        rivals = sorted(rivals, key=wanted.__contains__)
        parts = {
            key: grouping.new_sense() if place and key in wanted else sense
            for place, key in enumerate(rivals)
        }
        typical = {
            grouping.rows[use]: place
            for place, key in enumerate(rivals)
            for use in self._typical[key]
            if grouping.home(use) == sense
        }
        rows = [row for row in grouping.members(sense).tolist() if row not in typical]
        known = np.array([*typical.values(), *[-1] * len(rows)])
        places = nearest_mean(grouping.points[[*typical, *rows]], known)
        senses, pinned = grouping.senses.copy(), grouping.pinned()
        for row, place in zip([*typical, *rows], places, strict=True):
            if grouping.is_sampled(row) and pinned[row] < 0:
                senses[row] = parts[rivals[place]]
        further = [(row, sense, parts[rivals[place]]) for row, place in typical.items()]
        grouping.divide(senses, further)
        return {key: part for key, part in parts.items() if key in wanted}
