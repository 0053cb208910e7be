"""Samples that have the same mix of a column's values in every period."""

from collections import Counter
from collections.abc import Iterable, Mapping
from heapq import merge
from itertools import count, islice, repeat
from typing import NamedTuple

from sensedrift.text.records import Use

LEFT_OUT = "balance leaves out"
ENOUGH_FOR_MIX = 20  # uses. A period with fewer has no say, unless it is one of the top two.


class Cell(NamedTuple):
    period: str
    value: str  # Without a column to balance, it is always empty.


def common_mix(counts: dict[Cell, int]) -> dict[str, float]:
    """Each value's share of the mix, in proportion to its least share in any period."""
    totals = by_period(counts)
    periods = [
        p for rank, (p, n) in enumerate(totals.most_common()) if n >= ENOUGH_FOR_MIX or rank < 2
    ]
    least = {
        value: min(counts.get(Cell(period, value), 0) / totals[period] for period in periods)
        for value in sorted({cell.value for cell, n in counts.items() if n})
    }
    return {value: share / sum(least.values()) for value, share in least.items() if share}


def quotas(
    counts: dict[Cell, int], mix: dict[str, float], limits: dict[str, int]
) -> dict[Cell, int]:
    """Deal out places by Sainte-Laguë's rule, until a period is full or a value runs out."""
    taken = Counter[Cell]()
    for period, limit in limits.items():
        turns = (zip(count(0.5 / s, 1 / s), repeat(Cell(period, v))) for v, s in mix.items())
        for _, cell in islice(merge(*turns), limit):
            if taken[cell] == counts.get(cell, 0):
                break
            taken[cell] += 1
    return dict(+taken)


def in_mix(uses: dict[Cell, list[Use]], mix: dict[str, float], limits: dict[str, int]) -> list[Use]:
    """Take each cell's first uses, up to its quota."""
    taken = quotas({cell: len(drawn) for cell, drawn in uses.items()}, mix, limits)
    return [use for cell, quota in taken.items() for use in uses[cell][:quota]]


def by_period(counts: dict[Cell, int]) -> Counter[str]:
    totals = Counter[str]()
    for cell, n in counts.items():
        totals[cell.period] += n
    return +totals


def left_out(counts: dict[Cell, int], mix: dict[str, float]) -> dict[str, int]:
    """Count each period's uses whose value has no place in the mix."""
    return dict(by_period({cell: n for cell, n in counts.items() if cell.value not in mix}))


def told_left_out(counts: Mapping[str, int], periods: Iterable[str], column: str | None) -> str:
    """Say how many uses of these periods were left out, if any were."""
    lost = " and ".join(f"{counts[p]:,} in {p}" for p in periods if counts.get(p))
    return lost and f"{LEFT_OUT} the uses whose {column} is not found on every side: {lost}"
