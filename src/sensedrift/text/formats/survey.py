"""A quick look at a source."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from sensedrift.text.gold.records import Gold
from sensedrift.text.language.excerpts import gather
from sensedrift.text.records import Date


@dataclass
class Survey:
    """What a quick look at a source tells, before the long work starts."""

    dates: Counter[Date] = field(default_factory=Counter)  # documents, or ready-made uses
    targets: list[str] = field(default_factory=list)
    golds: list[Gold] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    excerpts: dict[Date, list[str]] = field(default_factory=dict)  # They show the language.
    most_uses: int = 0  # of any one target, where uses are ready-made
    has_senses: bool = False  # whether any of those has a gold sense, or a rating
    # By rated target and period, each use's gold sense.
    senses: dict[str, dict[str, list[str | None]]] = field(default_factory=dict)
    # By rated target, the mean rating across each of the `period_pairs`.
    compare: dict[str, list[float | None]] = field(default_factory=dict)

    def see(self, date: Date | None, text: str) -> None:
        if date is not None:
            gather(self.excerpts.setdefault(date, []), text)

    def with_dates(self, dates: Iterable[Date | None]) -> Self:
        """Count the documents' dates. None is a document that is left out for want of a date."""
        all_dates = list(dates)
        skipped = all_dates.count(None)
        warnings = [f"left out {skipped} documents that have no usable date."] if skipped else []
        counts = Counter(date for date in all_dates if date is not None)
        return replace(self, dates=counts, warnings=warnings)
