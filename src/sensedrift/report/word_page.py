"""A word's page: its scores, its senses over time, and the sentences behind them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from sensedrift.config.schema import Config
from sensedrift.report.charts import sense_looks, share_chart
from sensedrift.report.rendering import render
from sensedrift.report.senses import UNKNOWN, Portrait
from sensedrift.report.timeline import Timeline

_MOST_POINTS = 400


def rows_by_target(ranked: pd.DataFrame, periods: list[str]) -> dict[str, list[dict[str, Any]]]:
    """Each target's rows of the ranking, in order of time."""
    rows, order = defaultdict(list), periods.index
    by_time = sorted(
        ranked.to_dict("records"), key=lambda r: (order(r["period_a"]), -order(r["period_b"]))
    )
    for row in by_time:
        rows[row["target"]].append(row)
    return rows


def render_word(
    config: Config,
    portrait: Portrait,
    rankings: list[dict[str, Any]],
    timeline: Timeline,
    likeliest: dict[str, Any],
) -> str:
    looks, counts = sense_looks(len(portrait.shown)), timeline.counts(portrait.senses)
    own = len(looks) - 1
    shares = {
        period: [*row[:own], sum(row[own:])] if sum(row) >= timeline.min_uses else None
        for period, row in zip(timeline.periods, counts.tolist(), strict=True)
    }
    points = defaultdict(list)
    for member in _thinned(portrait.members):
        look = looks[min(member["sense"], own)]
        points[portrait.uses[member["row"]].period].append(member | {"look": look})
    return render(
        "word.html",
        config=config,
        word=portrait,
        rankings=rankings,
        timing=timeline.timing(counts, likeliest),
        looks=looks,
        unknown=UNKNOWN,
        shares=share_chart(shares, looks),
        points={period: points[period] for period in timeline.periods if period in points},
        thinned=len(portrait.members) > _MOST_POINTS,
    )


def _thinned(members: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Evenly, so that the senses keep their shares."""
    kept = min(len(members), _MOST_POINTS)
    return (members[number * len(members) // kept] for number in range(kept))
