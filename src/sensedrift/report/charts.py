"""The charts of the overview and of a word's page, as SVG that can stand alone.

They are templates, because a charting library takes longer for one than a word's whole page may.
"""

from itertools import cycle
from textwrap import wrap
from typing import NamedTuple

import numpy as np
import pandas as pd

from sensedrift.change.shares import Share
from sensedrift.report.rendering import BLUE, GREY, ORANGE, PALETTE, render
from sensedrift.senses.profile import Profile

SQUARE, _DIAMOND = "m-4-4h8v8h-8z", "m0-6l5 6l-5 6l-5-6z"
# A circle, a square, triangles, a diamond and crosses, so that colour is never the only sign.
_SHAPES = (
    "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    SQUARE,
    "m0-5.5l5.2 9.5h-10.4z",
    _DIAMOND,
    "m-2-5h4v3h3v4h-3v3h-4v-3h-3v-4h3z",
    "m0 5.5l5.2-9.5h-10.4z",
    "m0-2l3-3l2 2l-3 3l3 3l-2 2l-3-3l-3 3l-2-2l3-3l-3-3l2-2z",
    "m5.5 0l-9.5 5.2v-10.4z",
    "m-5.5 0l9.5 5.2v-10.4z",
)
_DOT = "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0"
_HEADROOM = 2  # times the highest rate, at most, for the intervals
_COLOURS = (*PALETTE, "#882255", "#999933", "#332288", "#117733")


class Look(NamedTuple):
    name: str
    colour: str
    shape: str  # a path, from its centre
    key: str = ""  # of its uses in the concordance


OTHER = Look("smaller groups", GREY, _DOT, "other")


class Bars(NamedTuple):
    """The senses' shares in one period, or for one value of a column."""

    uses: int
    shares: list[Share]  # by sense. With too few uses there are none.


def sense_looks(word: Profile) -> dict[int, Look]:
    return {
        (number := sense["sense"]): Look(
            f"{number}: {word.label(sense)}", colour, shape, str(number)
        )
        for sense, colour, shape in zip(word.shown, cycle(_COLOURS), cycle(_SHAPES))
    }


def method_looks(names: list[str]) -> list[Look]:
    return [Look(*fields) for fields in zip(names, cycle(_COLOURS), cycle(_SHAPES))]


def share_chart(
    word: Profile, bars: dict[str, Bars], looks: list[Look], by: str, field: str, left_out: int = 0
) -> str:
    """A panel for each sense, so that none is told by colour.

    `field` is the concordance's, and `left_out` counts the rarer values that have no bars.
    """
    headings = {look: wrap(look.name, 15, max_lines=3, placeholder="…") for look in looks}
    about = {"word": word.name.target, "aside": word.set_aside, "left_out": left_out}
    return render("shares.svg", bars=bars, legend=headings, by=by, field=field, **about)


def frequency_chart(
    word: str, step: int, curves: pd.DataFrame, looks: dict[int, Look], what: str = "senses"
) -> str:
    """A line for each sense that has a look and any uses, in a band for its interval.

    The lines break where there is no text. An interval that would flatten them is cut, and marked.
    """
    used = curves.groupby("sense")["uses"].transform("any")
    if not len(drawn := curves[used & curves["sense"].isin(looks)]):
        return ""
    rates = round_ticks(0, min(drawn["high"].max(), _HEADROOM * drawn["per_million"].max()), 0)
    cut = drawn[drawn["high"] > rates[-1]]
    years = curves["year"].min(), max(curves["year"].max(), curves["year"].min() + step)
    runs = {looks[int(n)]: _runs(sense, step) for n, sense in drawn.groupby("sense")}
    unit = {1: "year", 10: "decade", 100: "century"}.get(step, "millennium")
    undrawn = int(curves["uses"].sum() - drawn["uses"].sum())
    remarks = {
        f"An arrow marks an interval that goes on, at most to {cut['high'].max():,.0f}.": len(cut),
        f"A {unit} without a mark has no text.": max(map(len, runs.values())) > 1,
        f"Not drawn: {undrawn:,} in smaller groups.": undrawn,
    }
    return render(
        "frequencies.svg",
        word=word,
        what=what,
        uses=int(curves["uses"].sum()),
        curves=runs,
        years=years,
        year_ticks=[year for year in round_ticks(*years, step) if years[0] <= year <= years[1]],
        rate_ticks=rates,
        cut_years=cut["year"].unique(),
        remarks=[remark for remark, applies in remarks.items() if applies],
        step=unit,
    )


def _runs(curve: pd.DataFrame, step: int) -> list[pd.DataFrame]:
    """Split a curve wherever a step has no text."""
    return [run for _, run in curve.groupby((curve["year"].diff() > step).cumsum())]


def round_ticks(low: float, high: float, least: float) -> list[float]:
    """Up to seven round numbers, from `low` or below to `high` or above."""
    rough = max((high - low) / 5, least)
    power = 10.0 ** np.floor(np.log10(rough))
    gap = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
    return [n * gap for n in range(int(low // gap), int(-(-high // gap)) + 1)]


def metric_chart(evaluation: pd.DataFrame, metric: str, title: str) -> str:
    """Each model and method's value of a metric."""
    axis = {"spearman": "Spearman's correlation", "f1": "F1", "ari": "Adjusted Rand index"}[metric]
    captions = evaluation["model"] + ": " + evaluation["method"]
    return interval_chart(evaluation.assign(caption=captions), title, axis)


def interval_chart(rows: pd.DataFrame, title: str, axis: str = "") -> str:
    """Each caption's value with its interval. Baselines are grey, and `published` is a diamond."""
    if not len(rows := rows.dropna(subset="value")):
        return ""
    figures = rows.filter(["value", "ci_low", "ci_high", "published"]).round(6)
    return render(
        "intervals.svg",
        rows=rows.assign(colour=np.where(rows["model"] == "baseline", GREY, BLUE)),
        title=title,
        axis=axis,
        ticks=round_ticks(min(0, figures.min().min()), max(1, figures.max().max()), 0.5),
        published=Look("published", ORANGE, _DIAMOND),
    )
