"""The chart of values over time: a panel for each sense, above the text behind each point."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from sensedrift.report.charts import Look, round_ticks
from sensedrift.report.figures.bins import Bins
from sensedrift.report.rendering import lines_of, render, text_width
from sensedrift.uses.documents import MIN_DOCUMENTS

_HEADROOM = 2  # times the highest value, at most, for the intervals
_LEFT, _RIGHT = 38, 6  # pixels
_SLANTED = 90  # pixels of a label


class Panel(NamedTuple):
    look: Look
    points: pd.DataFrame  # by the bins' places, each `value`, `low` and `high`, and if it `is_thin`
    ticks: list[float]
    runs: list[pd.DataFrame]  # that a line joins


class Chart(NamedTuple):
    svg: str
    remarks: str  # on its marks, for a caption


def panel_chart(
    series: dict[Look, pd.DataFrame],
    value: str,
    bins: Bins,
    text: pd.DataFrame,
    width: float,
    **about: str,
) -> Chart:
    """Draw each frame's `value`, which is a share or a rate, between its `ci_low` and `ci_high`.

    The frames and the `text` have a row for each bin. No line leads to a point from few documents.
    """
    is_thin = (text["documents"] < MIN_DOCUMENTS).fillna(False).to_numpy(bool)
    is_ordered, is_share = bins.unit != "group", value == "share"
    panels = [_panel(look, rows, value, is_thin, is_ordered) for look, rows in series.items()]
    step, points = (width - _LEFT - _RIGHT) / len(bins.labels), pd.concat(p.points for p in panels)
    ticks = dict(_ticks(bins, step))
    is_slanted = not bins.years and max(map(text_width, ticks.values())) > step - 4
    documents = text["documents"].astype("str").fillna("").tolist()
    has_figures = any(documents) and max(map(text_width, documents)) < step
    tokens = text["tokens"].astype(float).fillna(0).to_numpy()
    svg = render(
        "panels.svg",
        panels=panels,
        labels=bins.labels,
        ticks=ticks,
        slant=max(map(text_width, ticks.values())) * is_slanted,
        tokens=tokens,
        most_tokens=_short(tokens.max()),
        documents=documents * has_figures,
        unit="%" * is_share,
        short=_short,
        **{"width": width, "left": _LEFT, "step": step},
        **about,
    )
    hollow = f"A hollow point rests on fewer than {MIN_DOCUMENTS} documents."
    strip = "The bottom row gives the amount of text in tokens"
    strip += " and in documents (docs)." if has_figures else "."
    remarks = {
        "Each panel has its own scale.": len({panel.ticks[-1] for panel in panels}) > 1,
        hollow: points["is_thin"].any(),
        "An arrow marks an interval that goes on.": any(
            (panel.points["high"] > panel.ticks[-1]).any() for panel in panels
        ),
        strip: tokens.any(),
    }
    return Chart(svg, " ".join(remark for remark, applies in remarks.items() if applies))


def _panel(
    look: Look, rows: pd.DataFrame, value: str, is_thin: np.ndarray, is_ordered: bool
) -> Panel:
    values = rows[[value, "ci_low", "ci_high"]].to_numpy(float) * (100 if value == "share" else 1)
    points = pd.DataFrame(values, columns=["value", "low", "high"]).assign(is_thin=is_thin).dropna()
    highest = points["value"].max() if len(points) else 0
    top = min(points["high"].max(), _HEADROOM * highest) if highest else points["high"].min()
    ticks = [0.0, 50, 100] if value == "share" else round_ticks(0, top if top > 0 else 1, 0, 2.5)
    solid = points[~points["is_thin"] & is_ordered]
    runs = solid.groupby(solid.index.to_series().diff().gt(1).cumsum())
    return Panel(look, points, ticks, [run for _, run in runs])


def _ticks(bins: Bins, step: float) -> Iterator[tuple[float, str]]:
    """Yield the axis's labels by their places, in bins. Round years stand where they begin."""
    if not bins.years:
        every = int(np.ceil(13 / step))
        labels = list(enumerate(bins.labels))[::every]
        yield from ((n + 0.5, lines_of(label, _SLANTED, 1)[0]) for n, label in labels)
        return
    first, last = bins.starts[0], bins.starts[-1] + bins.years
    years = round_ticks(first, last, 1, len(bins.labels) * step / 44)
    for year in (year for year in years if first <= year < last) if last - first > 1 else [first]:
        yield (year - first) / bins.years + 0.5 * (bins.years == 1), f"{year:.0f}"


def _short(number: float) -> str:
    """Spell a number in few characters."""
    for least, size, ending in (1e9, 1e9, "bn"), (1e6, 1e6, "m"), (1e4, 1e3, "k"):
        if number >= least:
            return f"{float(f'{number / size:.2g}'):g}{ending}"
    return f"{number:g}"
