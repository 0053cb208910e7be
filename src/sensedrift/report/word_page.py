"""A word's page: its senses over time, and the sentences behind them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from sensedrift.change.shares import Share
from sensedrift.change.timeline import Timeline
from sensedrift.report.charts import OTHER, Bars, Look, frequency_chart, sense_looks, share_chart
from sensedrift.report.concordance import Acts, concordance
from sensedrift.report.rendering import render
from sensedrift.report.stored import Wording
from sensedrift.senses.corrections.effects import effect
from sensedrift.senses.documents import document_numbers
from sensedrift.senses.frequencies import Frequencies
from sensedrift.senses.profile import SET_ASIDE, UNKNOWN, Profile, Row, Shown

_MOST_POINTS = 400
_MOST_VALUES = 12


@dataclass
class WordPage:
    """A word's page, with gaps for the verdict."""

    study: Wording
    timeline: Timeline
    word: Profile
    every: Frequencies | None = None
    further: tuple[Shown, ...] = ()  # occurrences
    acts: Acts = field(default_factory=Acts)

    def render(self) -> str:
        word, config, name = self.word, self.study, self.word.name.target
        by_period = self._members_by(lambda use: use.period)
        bars = {period: self._bars(by_period.get(period, [])) for period in self.timeline.periods}
        kept = min(len(self._members), _MOST_POINTS)  # evenly, so that the senses keep their shares
        drawn = {self._members[n * len(self._members) // kept]["row"] for n in range(kept)}
        columns = [column for column in config.metadata if column != config.groups]
        return render(
            "word.html",
            config=config,
            word=word,
            look_of=lambda key: self._looks.get(key, OTHER),
            unknown=UNKNOWN,
            set_aside=SET_ASIDE,
            shares=share_chart(word, bars, self._judged, config.unit, "period"),
            by_metadata=dict(self._metadata_charts(columns)),
            every=self.every,
            frequencies=self.every and frequency_chart(name, *self.every.curves(), self._looks),
            looks=self._legend,
            points={
                period: [member for member in by_period[period] if member["row"] in drawn]
                for period in self.timeline.periods
                if period in by_period
            },
            sampled={period: len(members) for period, members in by_period.items()},
            thinned=kept < len(self._members),
            columns=columns,
            concordance=concordance(word, list(self.further), columns, self.acts),
            effect=effect,
        )

    @cached_property
    def _looks(self) -> dict[int, Look]:
        return sense_looks(self.word)

    @cached_property
    def _members(self) -> list[Row]:
        """The sample's uses that have a sense."""
        documents = document_numbers(self.word.uses, self.word.shuffled, self.word.deal_by)
        members = []
        for member in self.word.members:
            look = self._looks.get(member["sense"], OTHER)
            members.append(member | {"look": look, "document": documents[member["row"]]})
        return members

    @cached_property
    def _legend(self) -> list[Look]:
        used = {member["look"] for member in self._members}
        return [look for look in (*self._looks.values(), OTHER) if look in used]

    @cached_property
    def _judged(self) -> list[Look]:
        """The looks of the senses that are not set aside."""
        return [look for look in self._legend if look.key not in map(str, self.word.set_aside)]

    def _members_by(self, value: Any) -> dict[str, list[Row]]:
        members = defaultdict(list)
        for member in self._members:
            members[value(self.word.uses[member["row"]])].append(member)
        return members

    def _bars(self, members: list[Row], least: int | None = None) -> Bars:
        aside = self.word.set_aside
        members = [member for member in members if member["sense"] not in aside]
        if len(members) < (least or self.timeline.min_uses):
            return Bars(len(members), [])
        documents = np.array([member["document"] for member in members])
        keys = np.array([member["look"].key for member in members])
        return Bars(len(members), [Share.of(keys == look.key, documents) for look in self._judged])

    def _metadata_charts(self, columns: list[str]) -> Iterator[tuple[str, str]]:
        """Chart the senses' shares for each column's commonest values."""
        for number, column in enumerate(columns):
            by_value = self._members_by(lambda use, column=column: use.origin.value(column))
            bars = {}
            for members in sorted(by_value.values(), key=len, reverse=True)[:_MOST_VALUES]:
                uses = (self.word.uses[member["row"]] for member in members)
                written = Counter(use.origin.written(column) for use in uses)
                bars[written.most_common(1)[0][0]] = self._bars(members, 1)
            if len(bars) > 1:
                control, left_out = f"column{number}", len(by_value) - len(bars)
                yield column, share_chart(self.word, bars, self._judged, column, control, left_out)
