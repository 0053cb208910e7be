"""A word's senses with their examples, for its page, the terminal and `sense_names.tsv`."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

from sensedrift.clustering.stored import Described
from sensedrift.records import Use
from sensedrift.stored.shards import Name
from sensedrift.uses.tables import Uses

_MOST_SENSES = 12
_STRANGERS = 5  # in a period
_SIDE = 160  # characters of an example
NAME_COLUMNS = {
    **dict.fromkeys(["target", "role"], "str"),
    **dict.fromkeys(["sense", "uses"], "Int64"),
    **dict.fromkeys(["context_words", "guessed_definition", "typical_use", "use_id"], "str"),
    "unknown_to_model": "Int64",
}
UNKNOWN = "The model does not know this sense. It was found by its contexts, so read the examples."


class Example(NamedTuple):
    left: str
    word: str
    right: str
    source: str  # with its date

    @classmethod
    def of(cls, use: Use) -> Self:
        left, right, (first, last, period) = use.token.left, use.token.right, use.origin.date
        date = period if first is None else first if first == last else f"{first}–{last}"
        source = [str(date), use.origin.document, *json.loads(use.origin.metadata).values()]
        return cls(
            left if len(left) <= _SIDE else "… " + left[-_SIDE:].split(" ", 1)[-1],
            use.token.word,
            right if len(right) <= _SIDE else right[:_SIDE].rsplit(" ", 1)[0] + " …",
            ", ".join(filter(None, source)),
        )

    @property
    def text(self) -> str:
        return " ".join(f"{self.left}[{self.word}]{self.right}".split())


@dataclass
class Portrait:
    name: Name
    matches: dict[str, int]  # by period, before they were sampled
    uses: list[Use]
    senses: list[dict[str, Any]]  # the rows from `describe_senses`

    @classmethod
    def load(cls, uses: Uses, described: Described) -> Self:
        return cls(uses.name, uses.header.matches, uses.read(), described.table().to_pylist())

    @cached_property
    def shown(self) -> list[dict[str, Any]]:
        """The largest senses. Among many uses, a lone one counts as no sense."""
        few = self.senses and self.senses[0]["uses"] < 5
        return [sense for sense in self.senses if few or sense["uses"] > 1][:_MOST_SENSES]

    @property
    def other_uses(self) -> int:
        return sum(sense["uses"] for sense in self.senses[len(self.shown) :])

    @cached_property
    def members(self) -> list[dict[str, Any]]:
        return [one | {"sense": own["sense"]} for own in self.senses for one in own["members"]]

    def example(self, row: int) -> Example:
        return Example.of(self.uses[row])

    def typical(self, sense: dict[str, Any]) -> list[Example]:
        return list(map(self.example, sense["typical"]))

    def spread(self, sense: dict[str, Any]) -> str:
        counts = dict(sense["periods"])
        return ", ".join(f"{counts.get(period, 0)} in {period}" for period in self.periods)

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

    def name_rows(self) -> list[dict[str, Any]]:
        return [
            self.name._asdict()
            | {key: sense[key] for key in ("sense", "uses", "guessed_definition")}
            | {
                "context_words": ", ".join(sense["context_words"]),
                "typical_use": self.example(sense["typical"][0]).text,
                "use_id": self.uses[sense["typical"][0]].id,
                "unknown_to_model": sense["unknown"],
            }
            for sense in self.senses
        ]
