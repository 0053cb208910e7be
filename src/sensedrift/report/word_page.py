"""A word's page: its senses over time, and the sentences behind them."""

from collections import defaultdict
from dataclasses import dataclass, field

from sensedrift.report.audits import told_agreement, told_margin
from sensedrift.report.charts import OTHER
from sensedrift.report.concordance import Acts, concordance
from sensedrift.report.figures.senses import SenseFigures
from sensedrift.report.rendering import render
from sensedrift.report.stored import Wording
from sensedrift.senses.corrections.effects import effect
from sensedrift.senses.frequencies import Frequencies
from sensedrift.senses.profile import SET_ASIDE, UNKNOWN, Example, Row, Shown

_MOST_POINTS = 400


@dataclass
class WordPage:
    """A word's page, with gaps for the verdict."""

    study: Wording
    figures: SenseFigures
    every: Frequencies | None = None
    further: tuple[Shown, ...] = ()  # occurrences
    acts: Acts = field(default_factory=Acts)
    disputed: dict[int, Example] = field(default_factory=dict)  # by their rows in the census

    def render(self) -> str:
        figures, word, members = self.figures, self.figures.word, self.figures.members
        by_period = defaultdict[str | None, list[Row]](list)
        for member in members:
            by_period[word.uses[member["row"]].period].append(member)
        kept = min(len(members), _MOST_POINTS)  # evenly, so that the senses keep their shares
        drawn = {members[n * len(members) // kept]["row"] for n in range(kept)}
        return render(
            "word.html",
            config=self.study,
            word=word,
            figures=figures,
            look_of=lambda key: figures.looks.get(key, OTHER),
            unknown=UNKNOWN,
            set_aside=SET_ASIDE,
            every=self.every,
            looks=figures.legend,
            points={
                period: [member for member in by_period[period] if member["row"] in drawn]
                for period in figures.drawing.periods
                if period in by_period
            },
            sampled={period: len(some) for period, some in by_period.items()},
            thinned=kept < len(members),
            columns=figures.columns,
            concordance=concordance(word, list(self.further), figures.columns, self.acts),
            effect=effect,
            disputed=self.disputed,
            told_agreement=told_agreement,
            told_margin=told_margin,
        )
