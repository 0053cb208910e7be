"""A word's senses with their examples, for its page, the terminal and the tables."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import pyarrow as pa

from sensedrift.senses.stored import MOST_SENSES, Described, Keys, Own
from sensedrift.spelling import fold
from sensedrift.store.folders import Name
from sensedrift.store.upgrades import with_later_columns
from sensedrift.text.records import Use
from sensedrift.uses.tables import USE_SCHEMA, Uses, uses_from

Row = dict[str, Any]

_NEAR_ENOUGH = 0.4  # cuts. A first near word that lies further off is seldom a fair gloss.
_STRAY = 2  # uses, at most
_STRANGERS = 5  # in a period
_SIDE, _PHRASE = 160, 16  # characters on each side of a word
UNKNOWN = "The model does not know this sense. It was found by its contexts, so read the examples."
SET_ASIDE = "These uses are mostly a name or a set phrase, so the word is judged without them."


class Example(NamedTuple):
    left: str
    word: str
    right: str
    source: str  # with its date

    @classmethod
    def of(cls, use: Use) -> Self:
        cited, date = use.origin.citation, date_of_use(use)
        values = (v for v in json.loads(use.origin.metadata).values() if not _is_part_of(v, cited))
        source = [cited, date, *values] if cited else [date, use.origin.document, *values]
        token, distinct = use.token, dict.fromkeys(filter(None, source))
        return cls(token.left, token.word, token.right, ", ".join(distinct))

    @property
    def text(self) -> str:
        """The example, cut short enough for a line or a cell."""
        return self.near(_SIDE, "[]")

    def near(self, side: int, marks: str | tuple[str, str] = ("", "")) -> str:
        left, right = self.left, self.right
        left = left if len(left) <= side else "… " + left[-side:].split(" ", 1)[-1]
        right = right if len(right) <= side else right[:side].rsplit(" ", 1)[0] + " …"
        return " ".join(f"{left}{marks[0]}{self.word}{marks[1]}{right}".split())


def _is_part_of(value: str, citation: str) -> bool:
    return f": {value}: " in f": {citation}: "


def date_of_use(use: Use) -> str:
    first, last, period = use.origin.date
    return (period or "") if first is None else str(first) if first == last else f"{first}–{last}"


class Shown(NamedTuple):
    """A use with its sense."""

    use: Use
    row: int | None  # in the sample
    sense: int | None = None
    subsense: str | None = None
    labelled: bool = False
    typicality: float | None = None


@dataclass
class Profile:
    name: Name
    matches: dict[str, int]  # by period, before they were sampled
    uses: list[Use]  # the sample
    senses: list[Row]  # the rows from a `Describer`
    excluded: list[str] = field(default_factory=list)  # ids
    shuffled: list[str] = field(default_factory=list)  # the periods that have no documents
    deal_by: str | None = None
    corrected: Own | None = None
    keys: Keys = field(default_factory=Keys)

    @classmethod
    def load(cls, uses: Uses, described: Described, collocates: list[list[Row]]) -> Self:
        """Any `collocates` are those of all occurrences, which replace the sample's."""
        senses = list(map(with_later_columns, described.table().to_pylist()))
        for sense, rows in zip(senses, collocates, strict=False):
            words = [row["word"] for row in rows if not row["period"]]
            sense.update(collocates=rows, context_words=words)
        sample, header = (uses.name, uses.header.matches, uses.read()), described.header
        dealing = uses.header.shuffled, uses.header.deal_by
        return cls(*sample, senses, header.excluded, *dealing, header.own, header.keys)

    @cached_property
    def shown(self) -> list[Row]:
        """The largest senses and the user's. Among many uses, one or two are strays."""
        few = self.senses and self.senses[0]["uses"] < 5
        sizable = [sense for sense in self.senses if sense["uses"] > _STRAY * (not few)]
        numbers = {sense["sense"] for sense in sizable[:MOST_SENSES]}
        numbers |= {shown.sense for shown in self.labelled}
        numbers |= set(self.corrected.touched if self.corrected else ())
        return [sense for sense in self.senses if sense["name"] or sense["sense"] in numbers]

    @property
    def other_uses(self) -> int:
        return sum(row["uses"] for row in self.senses) - sum(row["uses"] for row in self.shown)

    @cached_property
    def members(self) -> list[Row]:
        return [use | {"sense": row["sense"]} for row in self.senses for use in row["members"]]

    @cached_property
    def all_uses(self) -> list[Shown]:
        """The sample without the excluded uses, and then those that were picked by hand."""
        sample = [Shown(use, row) for row, use in enumerate(self.uses)]
        for member in self.members:
            row, sense, part = member["row"], member["sense"], member.get("subsense")
            labelled, typicality = bool(member.get("labelled")), member.get("typicality")
            sample[row] = Shown(self.uses[row], row, sense, part, labelled, typicality)
        picked = [
            Shown(use, None, sense["sense"], labelled=True)
            for sense in self.senses
            if sense["picked"]
            for use in uses_from(pa.Table.from_pylist(sense["picked"], USE_SCHEMA))
        ]
        excluded = set(self.excluded)
        return [shown for shown in sample if shown.use.id not in excluded] + picked

    @cached_property
    def labelled(self) -> list[Shown]:
        """The uses that the user gave a sense, from the earliest on."""
        labelled = (shown for shown in self.all_uses if shown.labelled)
        return sorted(labelled, key=lambda shown: shown.use.origin.date.year or 0)

    @property
    def names(self) -> dict[int, str]:
        return {sense["sense"]: sense["name"] for sense in self.senses if sense["name"]}

    @cached_property
    def by_name(self) -> dict[str, int]:
        """The senses by their folded names, and by any that they had before."""
        namings = enumerate(self.corrected.namings if self.corrected else [])
        former = {fold(name): sense for sense, acts in namings for _, name in acts if name}
        return former | {fold(name): sense for sense, name in self.names.items()}

    @property
    def set_aside(self) -> list[int]:
        """The senses that are names or set phrases."""
        return [sense["sense"] for sense in self.senses if sense["set_aside"]]

    def name_rows(self) -> Iterator[Row]:
        """Describe each sense in one row."""
        for sense in self.senses:
            picked = (shown.use for shown in self.labelled if shown.sense == sense["sense"])
            use = self.uses[sense["typical"][0]] if sense["typical"] else next(picked, None)
            yield {key: sense[key] for key in ("sense", "uses", "guessed_definition")} | {
                "context_words": ", ".join(sense["context_words"]),
                "typical_use": use and Example.of(use).text,
                "use_id": use and use.id,
                "unknown_to_model": sense["unknown"],
                "source": "user" if sense["name"] else "model",
                "near_words": ", ".join(sense["near_words"]),
                "label": self.label(sense),
                "set_aside": sense["set_aside"],
            }

    def example(self, row: int) -> Example:
        return Example.of(self.uses[row])

    def typical(self, sense: Row) -> list[Example]:
        return list(map(self.example, sense["typical"]))

    def typical_by_period(self, sense: Row) -> dict[str, list[Example]]:
        examples: dict[str, list[Example]] = {}
        for row in sense.get("typical_by_period") or sense["typical"]:
            examples.setdefault(str(self.uses[row].period), []).append(self.example(row))
        return {period: examples[period] for period in self.periods if period in examples}

    def label(self, sense: Row) -> str:
        """Something to know a sense or a part by: its name, near words, collocates, or a phrase.

        A word's only sense gets no name from near words, which are then mostly of its kind.
        """
        if phrase := sense.get("set_aside"):
            return f"“{phrase}”"
        near = sense.get("near_words") and len(self.shown) > 1
        if near and sense["near_distance"] <= _NEAR_ENOUGH and not sense.get("name"):
            return ", ".join(sense["near_words"][:2])
        phrases = (f"“{example.near(_PHRASE)}”" for example in self.typical(sense))
        collocates = ", ".join(sense["context_words"][:3])
        return sense.get("name") or collocates or next(phrases, "no sampled use")

    def labelled_as(self, sense: Row) -> list[Example]:
        return [Example.of(shown.use) for shown in self.labelled if shown.sense == sense["sense"]]

    def spread(self, sense: Row) -> str:
        counts = dict(sense["periods"])
        return ", ".join(f"{counts.get(period, 0)} in {period}" for period in self.periods)

    def collocates_by_period(self, sense: Row) -> dict[str, list[str]]:
        """List a sense's collocates by period, if it has some in more than one."""
        by_period: dict[str, list[str]] = {}
        for collocate in sense["collocates"]:
            if collocate["period"] and collocate["uses"] > 1:
                by_period.setdefault(collocate["period"], []).append(collocate["word"])
        return by_period if len(by_period) > 1 else {}

    @property
    def periods(self) -> list[str]:
        return [period for period, count in self.matches.items() if count]

    def strangers(self) -> dict[str, list[Example]]:
        """For the last period and the first, the uses least like any in the other."""
        examples: dict[Any, dict[str, Example]] = {period: {} for period in reversed(self.periods)}
        known = [member for member in self.members if member["strangeness"] is not None]
        if len({round(member["strangeness"], 5) for member in known}) <= 1:
            return {}  # A model with one vector for a period has none that stands out.
        for member in sorted(known, key=lambda member: -member["strangeness"]):
            use = self.uses[member["row"]]
            if len(examples[use.period]) < _STRANGERS:
                examples[use.period].setdefault(use.token.text, Example.of(use))
        return {period: list(by_text.values()) for period, by_text in examples.items() if by_text}
