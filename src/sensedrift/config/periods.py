"""The two ways to give periods."""

import re
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, model_validator

from sensedrift.config.section import Section

MAX_PERIODS = 1000


def period_name(first: int, last: int) -> str:
    return f"{first}-{last}" if first != last else str(first)


def _in_order(periods: dict[str, tuple[int, int]]) -> dict[str, tuple[int, int]]:
    if len(periods) == 1:
        raise ValueError("name at least two periods.")
    ordered = dict(sorted(periods.items(), key=lambda period: period[1]))
    for name, (first, last) in ordered.items():
        if first > last:
            raise ValueError(f'"{name}" ends before it starts. Write [{last}, {first}].')
    for a, b in pairwise(ordered):
        if ordered[a][1] >= ordered[b][0]:
            raise ValueError(f'"{a}" and "{b}" overlap. Both years of a period belong to it.')
    return ordered


def _years(given: Any) -> Any:
    """Read `1840-1859`, with or without brackets, as `[1840, 1859]`."""
    text = given[0] if isinstance(given, list) and len(given) == 1 else given
    span = re.fullmatch(r"(\d+) *[-–—] *(\d+)", str(text))
    return span.groups() if span else given


Periods = Annotated[
    dict[str, Annotated[tuple[int, int], BeforeValidator(_years)]], AfterValidator(_in_order)
]


class PeriodBins(Section):
    """Periods of equal length."""

    start: int = Field(alias="from")
    """The first year."""
    to: int
    """The last year. The last period ends with it, and may be shorter."""
    every: PositiveInt
    """The number of years in a period."""

    @model_validator(mode="after")
    def _several(self) -> Self:
        if not self.every <= self.to - self.start < self.every * MAX_PERIODS:
            raise ValueError(f'"from", "to" and "every" must make 2 to {MAX_PERIODS} periods.')
        return self

    @property
    def periods(self) -> dict[str, tuple[int, int]]:
        starts = range(self.start, self.to + 1, self.every)
        spans = [(first, min(first + self.every - 1, self.to)) for first in starts]
        return {period_name(*span): span for span in spans}
