"""Which of today's senses a table's keys stand for, after another seed, sample or model too."""

from collections import Counter, defaultdict

import numpy as np

from sensedrift.corrections.grouping import Grouping
from sensedrift.corrections.keys import grouping_of
from sensedrift.corrections.labels import Act, Label
from sensedrift.corrections.splitting import nearest_mean


class Locator:
    """While the senses are as the user saw them, a key's typical uses all lie in one."""

    def __init__(self, grouping: Grouping, labels: list[Label]) -> None:
        self._grouping, self._typical = grouping, defaultdict[str, list[str]](list)
        for label in dict.fromkeys(label for label in labels if label.act == Act.TYPICAL):
            if label.id in grouping.rows and label.id not in self._typical[label.goal]:
                self._typical[label.goal].append(label.id)

    def senses(self, key: str) -> list[int]:
        """The likeliest first."""
        return [self._grouping.keys[key]] if key in self._grouping.keys else list(self._votes(key))

    def settle(self, keys: list[str]) -> list[str]:
        """Make one sense of each key, by joining and dividing. Return those that took that."""
        reshaped = []
        for first in dict.fromkeys(map(grouping_of, keys)):
            votes = {key: self._votes(key) for key in self._typical if grouping_of(key) == first}
            parts: dict[str, list[int]] = {key: [] for key in keys if votes.get(key)}
            for sense in sorted({sense for key in parts for sense in votes[key]}):
                fewest = min(votes[key][sense] for key in parts if sense in votes[key])
                rivals = [key for key in votes if 2 * votes[key].get(sense, 0) >= fewest]
                for key, part in self._divided(sense, rivals, list(parts)).items():
                    parts[key].append(part)
                    reshaped += [key] * (len(rivals) > 1 or len(parts[key]) > 1)
            for key, senses in parts.items():
                for sense in senses:
                    self._grouping.merge(sense, senses[0])
                    self._grouping.keys[key] = senses[0]
        return reshaped

    def _votes(self, key: str) -> dict[int, int]:
        """The senses that hold many of its typical uses, and how many."""
        votes = Counter(map(self._grouping.home, self._typical.get(key, []))).most_common()
        return {sense: count for sense, count in votes if sense >= 0 and 2 * count >= votes[0][1]}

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
        grouping.divide(senses, further, follows=False)
        return {key: part for key, part in parts.items() if key in wanted}
