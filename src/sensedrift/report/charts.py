"""The senses' looks, and the charts of the overview, as SVG that can stand alone.

They are templates, because a charting library takes longer for one than a word's whole page may.
"""

from itertools import cycle
from typing import NamedTuple

import numpy as np
import pandas as pd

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
_COLOURS = (*PALETTE, "#882255", "#999933", "#332288", "#117733")


class Look(NamedTuple):
    name: str
    colour: str
    shape: str  # a path, from its centre
    key: str = ""  # of its uses in the concordance


OTHER = Look("smaller groups", GREY, _DOT, "other")


def sense_looks(word: Profile) -> dict[int, Look]:
    return {
        (number := sense["sense"]): Look(word.label(sense), colour, shape, str(number))
        for sense, colour, shape in zip(word.shown, cycle(_COLOURS), cycle(_SHAPES))
    }


def method_looks(names: list[str]) -> list[Look]:
    return [Look(*fields) for fields in zip(names, cycle(_COLOURS), cycle(_SHAPES))]


def round_ticks(low: float, high: float, least: float, steps: float = 5) -> list[float]:
    """Round numbers from `low` or below to `high` or above, in at most one step over `steps`."""
    rough = max((high - low) / steps, least)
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
