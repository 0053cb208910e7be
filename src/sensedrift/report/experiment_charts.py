"""The experiments' charts, as SVG. Where there is nothing to draw, a chart is the empty string."""

import numpy as np
import pandas as pd

from sensedrift.report.charts import OTHER, SQUARE, Look, interval_chart, method_looks, round_ticks
from sensedrift.report.rendering import BLUE, GREY, ORANGE, PALETTE, render

_ROLES = {"random": GREY, "target": BLUE, "planted": ORANGE}


def table_chart(rows: pd.DataFrame, title: str) -> str:
    """Each cell of a table, row by row, with its interval and any published figure."""
    rows = rows.iloc[np.argsort(rows["row"].factorize()[0], kind="stable")]
    return interval_chart(rows.assign(caption=rows["row"] + ": " + rows["model"]), title)


def threshold_chart(rows: pd.DataFrame, measure: str, title: str) -> str:
    """Each role's share of words by score. The line is the threshold."""
    if not len(rows := rows.dropna(subset="score")):
        return ""
    by_score = rows["rule"].str.match("above_(random|target)")
    thresholds = list(rows.loc[by_score, "threshold"].dropna().head(1))
    scores = [*rows["score"], *thresholds]
    ticks = round_ticks(min(scores), max(*scores, min(scores) + 0.001), 0.001)
    edges = np.linspace(ticks[0], ticks[-1], 5 * len(ticks) - 4)
    shares = {
        Look(role, colour, SQUARE): 100 * np.histogram(of_role, edges)[0] / len(of_role)
        for role, colour in _ROLES.items()
        if len(of_role := rows.loc[rows["role"] == role, "score"])
    }
    return render(
        "histogram.svg",
        title=title,
        heights=shares,
        x_axis=(measure, ticks, (ticks[0], ticks[-1])),
        y_axis=("share of words, in %", round_ticks(0, max(map(max, shares.values())), 1)),
        thresholds=thresholds,
    )


def count_chart(rows: pd.DataFrame, title: str) -> str:
    """How often a word has each number of gold senses in a period."""
    if not len(counts := np.bincount(rows["senses"].astype(int))[1:]):
        return ""
    ticks = range(1, len(counts) + 1, 1 + len(counts) // 15)
    return render(
        "histogram.svg",
        title=title,
        heights={Look("", BLUE, SQUARE): counts},
        x_axis=("gold senses", ticks, (0.5, len(counts) + 0.5)),
        y_axis=("words in a period", round_ticks(0, counts.max(), 1)),
        thresholds=[],
    )


def map_chart(points: pd.DataFrame, column: str, title: str, note: str) -> str:
    """Draw the uses as points. The commonest senses have a colour and a shape each."""
    if not len(points):
        return ""
    senses, other = points[column].astype("str"), OTHER._replace(name="other or none")
    common = list(senses.value_counts().index[: len(PALETTE)])
    looks = dict(zip(common, method_looks(common), strict=True))
    places = points[["x", "y"]]
    places /= places.abs().max(axis=None) or 1  # Distances mean the same both ways.
    marks = places.assign(look=[looks.get(sense, other) for sense in senses]).to_dict("records")
    legend = [*looks.values()] + [other] * (not senses.isin(common).all())
    return render("map.svg", name=title, title=title, note=note, marks=marks, legend=legend)
