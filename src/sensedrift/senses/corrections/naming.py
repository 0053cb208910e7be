"""The acts on whole senses, which move no use: renaming and merging."""

from sensedrift.senses.corrections.grouping import Grouping
from sensedrift.senses.corrections.keys import PAGES
from sensedrift.senses.corrections.labels import Label
from sensedrift.senses.corrections.locating import VOID, Locator
from sensedrift.spelling import fold

TWO_NAMES = "one sense gets several names, and the last counts. To split it, write them under sense"
CROSSED = "one merges a sense that the other names or merges, and neither knew of the other"


class Naming:
    """Renames and merges senses, and notes acts on one sense that knew nothing of each other."""

    def __init__(self, grouping: Grouping, locator: Locator) -> None:
        self._grouping, self._locator = grouping, locator
        self._merges: list[Label] = []

    def rename(self, labels: list[Label]) -> None:
        """Name the senses. In a typed table or by uses, one name for two senses merges them."""
        grouping = self._grouping
        repeated = set(filter(self._is_repeated, labels))
        seen = {label.source for label in repeated}
        labels = [label for label in labels if label not in repeated]
        self._locator.settle([label for label in labels if not label.id])
        for label in labels:
            sense = self._locator.home(label) if label.id else grouping.keys.get(label.source, -1)
            if sense < 0 and label.source.startswith(PAGES):
                # The act that made it was undone, but later ones may still give it uses.
                sense = grouping.born[label.source] = grouping.new_sense(needs_uses=True)
                grouping.keys[label.source] = sense
            if sense >= 0:
                if not (label.exported and label.source in seen):
                    self._compare_names(sense, label)
                self._compare_merges({sense}, label)
                if not self._is_outdated(sense, label):
                    grouping.rename(sense, label)
            elif not (label.exported and self._locator.senses(label.source)):
                self._grouping.note(VOID, label)
        if labels and (labels[0].table or labels[0].id):
            self._join_namesakes({label.sense for label in labels})

    def merge(self, labels: list[Label]) -> None:
        for label in labels:
            source, goal = self._locator.sense(label.source), self._locator.sense(label.goal)
            if min(source, goal) < 0:
                self._grouping.note(VOID, label)
            elif source != goal:
                self._compare_merges({source, goal}, label)
                for sense in source, goal:
                    for naming in self._grouping.namings[sense][-1:]:
                        if not label.knows(naming):
                            self._grouping.note(CROSSED, naming, label)
                self._grouping.merge(source, goal)
                self._merges.append(label)

    def finish(self) -> None:
        """Merge the senses that still share a name, and note it."""
        for labels in self._join_namesakes(set(map(self._grouping.name_of, self._grouping.left()))):
            text = f'two senses are called "{labels[0].sense}", so they are merged'
            self._grouping.note(text, *labels)

    def _is_repeated(self, label: Label) -> bool:
        """Whether it is the name that an export gave its sense."""
        senses = self._locator.senses(label.source) if label.exported else []
        return label.sense in map(self._grouping.name_of, senses)

    def _is_outdated(self, sense: int, label: Label) -> bool:
        """Whether an export has a name that a page has replaced."""
        had = label.exported and self._grouping.has_had(sense, label.sense)
        return had and not self._grouping.namings[sense][-1].table

    def _compare_names(self, sense: int, label: Label) -> None:
        for earlier in self._grouping.namings[sense][-1:]:
            if fold(earlier.sense) == fold(label.sense):
                continue
            if label.table and label.knows(earlier):
                self._grouping.note(TWO_NAMES, earlier, label)
            elif not label.knows(earlier):
                last = earlier if self._is_outdated(sense, label) else label
                names = f'"{earlier.sense}" or "{label.sense}"'
                text = f'they disagree about a name, {names}, and "{last.sense}" counts'
                self._grouping.note(text, earlier, label)

    def _compare_merges(self, senses: set[int], label: Label) -> None:
        """Note merges of these senses that the act did not know of. A typed table cannot say."""
        for merge in self._merges if not label.table else ():
            if self._locator.sense(merge.goal) in senses and not label.knows(merge):
                self._grouping.note(CROSSED, merge, label)

    def _join_namesakes(self, names: set[str]) -> list[list[Label]]:
        """Merge the senses that share a name. For each such name, return the acts that gave it."""
        grouping, joined = self._grouping, []
        for name in sorted(names - {""}):
            if len(senses := sorted(grouping.left().intersection(grouping.named(name)))) > 1:
                joined.append([grouping.namings[sense][-1] for sense in senses])
            for sense in senses:
                grouping.merge(sense, senses[0])
        return joined
