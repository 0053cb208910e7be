"""A quick look at a source."""

import json
from collections import Counter
from dataclasses import dataclass, field

from sensedrift.text.gold.records import Gold
from sensedrift.text.language.excerpts import gather
from sensedrift.text.records import Date, Origin


@dataclass
class Survey:
    """What a quick look at a source tells, before the long work starts."""

    dates: Counter[Date] = field(default_factory=Counter)  # documents, or ready-made uses
    targets: list[str] = field(default_factory=list)
    golds: list[Gold] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    excerpts: dict[Date, list[str]] = field(default_factory=dict)  # They show the language.
    columns: list[str] = field(default_factory=list)  # that documents in files have
    blanks: dict[str, int] = field(default_factory=dict)  # by metadata column, how many lack it
    shared: list[str] = field(default_factory=list)  # files that reading any of the others needs
    most_uses: int = 0  # of any one target, where uses are ready-made
    has_senses: bool = False  # whether any of those has a gold sense, or a rating
    # By rated target and period, each use's gold sense.
    senses: dict[str, dict[str, list[str | None]]] = field(default_factory=dict)
    # By rated target, the mean rating across each of the `period_pairs`.
    compare: dict[str, list[float | None]] = field(default_factory=dict)

    def count(self, origin: Origin) -> None:
        self.dates[origin.date] += 1
        for column in (name for name, value in json.loads(origin.metadata).items() if not value):
            self.blanks[column] = self.blanks.get(column, 0) + 1

    def see(self, date: Date | None, text: str) -> None:
        if date is not None:
            gather(self.excerpts.setdefault(date, []), text)

    @property
    def reasons(self) -> str:
        """What was left out, for the end of a message that says that text is lacking."""
        left_out = [text for text in self.warnings if "left out" in text]
        return f" Note: {' '.join(left_out)}" if left_out else ""
