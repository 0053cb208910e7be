"""A word's senses with their examples, for its page, the terminal and the tables."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import pyarrow as pa

from sensedrift.clustering.stored import Described
from sensedrift.records import Use
from sensedrift.stored.shards import Name
from sensedrift.uses.tables import USE_SCHEMA, Uses, uses_from

Row = dict[str, Any]

_MOST_SENSES = 12  # of the model's. The user's are all shown.
_STRAY = 2  # uses, at most
_STRANGERS = 5  # in a period
_SIDE = 160  # characters of an example
UNKNOWN = "The model does not know this sense. It was found by its contexts, so read the examples."


class Example(NamedTuple):
    left: str
    word: str
    right: str
    source: str  # with its date

    @classmethod
    def of(cls, use: Use) -> Self:
        left, right, (first, last, period) = use.token.left, use.token.right, use.origin.date
        date = period if first is None else str(first) if first == last else f"{first}–{last}"
        source = [date, use.origin.document, *json.loads(use.origin.metadata).values()]
        return cls(
            left if len(left) <= _SIDE else "… " + left[-_SIDE:].split(" ", 1)[-1],
            use.token.word,
            right if len(right) <= _SIDE else right[:_SIDE].rsplit(" ", 1)[0] + " …",
            ", ".join(dict.fromkeys(filter(None, source))),
        )

    @property
    def text(self) -> str:
        return " ".join(f"{self.left}[{self.word}]{self.right}".split())


class Shown(NamedTuple):
    """A use with its sense."""

    use: Use
    row: int | None  # in the sample
    sense: int | None = None
    subsense: str | None = None
    labelled: bool = False


@dataclass
class Portrait:
    name: Name
    matches: dict[str, int]  # by period, before they were sampled
    uses: list[Use]  # the sample
    senses: list[Row]  # the rows from a `Describer`
    excluded: list[str] = field(default_factory=list)  # ids

    @classmethod
    def load(cls, uses: Uses, described: Described) -> Self:
        """Format 1 lacks some columns."""
        lacking: Row = {
            "name": None,
            "unknown": False,
            "collocates": [],
            "subsenses": [],
            "picked": [],
        }
        senses = [lacking | row for row in described.table().to_pylist()]
        return cls(uses.name, uses.header.matches, uses.read(), senses, described.header.excluded)

    @cached_property
    def shown(self) -> list[Row]:
        """The largest senses and the user's. Among many uses, one or two are strays."""
        few = self.senses and self.senses[0]["uses"] < 5
        largest = [own for own in self.senses if own["uses"] > _STRAY * (not few)][:_MOST_SENSES]
        numbers = {own["sense"] for own in largest} | {s.sense for s in self.labelled}
        return [own for own in self.senses if own["name"] or own["sense"] in numbers]

    @property
    def other_uses(self) -> int:
        return sum(own["uses"] for own in self.senses) - sum(own["uses"] for own in self.shown)

    @cached_property
    def members(self) -> list[Row]:
        return [one | {"sense": own["sense"]} for own in self.senses for one in own["members"]]

    @cached_property
    def all_uses(self) -> list[Shown]:
        """The sample without the excluded uses, and then those that were picked by hand."""
        sample = [Shown(use, row) for row, use in enumerate(self.uses)]
        for one in self.members:
            about = one["sense"], one.get("subsense"), bool(one.get("labelled"))
            sample[one["row"]] = Shown(self.uses[one["row"]], one["row"], *about)
        picked = [
            Shown(use, None, own["sense"], labelled=True)
            for own in self.senses
            if own["picked"]
            for use in uses_from(pa.Table.from_pylist(own["picked"], USE_SCHEMA))
        ]
        excluded = set(self.excluded)
        return [one for one in sample if one.use.id not in excluded] + picked

    @cached_property
    def labelled(self) -> list[Shown]:
        """From the earliest on."""
        own = (one for one in self.all_uses if one.labelled)
        return sorted(own, key=lambda one: one.use.origin.date.year or 0)

    @property
    def names(self) -> dict[int, str]:
        return {own["sense"]: own["name"] for own in self.senses if own["name"]}

    def example(self, row: int) -> Example:
        return Example.of(self.uses[row])

    def typical(self, sense: Row) -> list[Example]:
        return list(map(self.example, sense["typical"]))

    def labelled_as(self, sense: Row) -> list[Example]:
        return [Example.of(one.use) for one in self.labelled if one.sense == sense["sense"]]

    def spread(self, sense: Row) -> str:
        counts = dict(sense["periods"])
        return ", ".join(f"{counts.get(period, 0)} in {period}" for period in self.periods)

    def collocates_by_period(self, sense: Row) -> dict[str, str]:
        """Only where it has some in more than one."""
        found: dict[str, list[str]] = {}
        for own in sense["collocates"]:
            if own["period"] and own["uses"] > 1:
                found.setdefault(own["period"], []).append(own["word"])
        return {period: ", ".join(words) for period, words in found.items() if len(found) > 1}

    @property
    def periods(self) -> list[str]:
        return [period for period, count in self.matches.items() if count]

    def strangers(self) -> dict[str, list[Example]]:
        """For the last period and the first, the uses least like any in the other."""
        found: dict[Any, dict[str, Example]] = {period: {} for period in reversed(self.periods)}
        known = (member for member in self.members if member["strangeness"] is not None)
        for member in sorted(known, key=lambda member: -member["strangeness"]):
            use = self.uses[member["row"]]
            if len(found[use.period]) < _STRANGERS:
                found[use.period].setdefault(use.token.text, Example.of(use))
        return {period: list(own.values()) for period, own in found.items() if own}
