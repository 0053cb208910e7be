"""A word's page: its scores, its senses over time, and the sentences behind them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from sensedrift.clustering.stored import CountedHeader
from sensedrift.config.schema import Config
from sensedrift.report.charts import OTHER, Look, frequency_chart, sense_looks, share_chart
from sensedrift.report.frequencies import Frequencies
from sensedrift.report.rendering import render
from sensedrift.report.sense_tables import by_metadata
from sensedrift.report.senses import UNKNOWN, Portrait
from sensedrift.report.timeline import Timeline

_MOST_POINTS = 400
_MOST_VALUES = 12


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
    counted: CountedHeader | None = None,
) -> str:
    looks, counts = sense_looks(portrait.shown), timeline.counts(portrait.senses)
    members: list[dict[str, Any]] = [
        member | {"look": looks.get(member["subsense"] or member["sense"], OTHER)}
        for member in portrait.members
    ]
    drawn, points = defaultdict[Any, Counter[Look]](Counter), defaultdict(list)
    for member in members:
        drawn[portrait.uses[member["row"]].period][member["look"]] += 1
    for member in _thinned(members):
        points[portrait.uses[member["row"]].period].append(member)
    shares = {
        p: drawn[p] if drawn[p].total() >= timeline.min_uses else None for p in timeline.periods
    }
    every = counted and Frequencies(counted, len(portrait.senses))
    return render(
        "word.html",
        config=config,
        word=portrait,
        rankings=rankings,
        timing=timeline.timing(counts, likeliest, portrait.names),
        look_of=lambda key: looks.get(key, OTHER),
        looks=[
            look for look in (*looks.values(), OTHER) if any(own[look] for own in drawn.values())
        ],
        unknown=UNKNOWN,
        shares=share_chart(shares, list(looks.values()), config.unit),
        by_metadata=dict(_metadata_charts(portrait, looks, config.groups)),
        every=every,
        frequencies=every and frequency_chart(*every.curves(), looks),
        points={period: points[period] for period in timeline.periods if period in points},
        thinned=len(members) > _MOST_POINTS,
    )


def _metadata_charts(
    portrait: Portrait, looks: dict[int | str, Look], groups: str | None
) -> Iterator[tuple[str, str]]:
    """Of each column's commonest values."""
    for column, values in by_metadata(portrait).items():
        bars: dict[str, Counter[Look] | None] = {}
        for value in sorted(values, key=lambda value: -values[value].total())[:_MOST_VALUES]:
            senses = values[value].elements()
            bars[value or "(none)"] = Counter(looks.get(sense, OTHER) for sense in senses)
        if column != groups and len(bars) > 1:
            yield column, share_chart(bars, list(looks.values()), column)


def _thinned(members: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Evenly, so that the senses keep their shares."""
    kept = min(len(members), _MOST_POINTS)
    return (members[number * len(members) // kept] for number in range(kept))
