"""The report's charts, as SVG."""

import altair as alt
import pandas as pd
import vl_convert

MOST_BARS = 40

# Okabe and Ito's colours, which the colour-blind can tell apart.
BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#8a8f98"
PALETTE = [BLUE, ORANGE, "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]


def score_chart(scores: pd.DataFrame, measure: str) -> str:
    """The highest scores, coloured by the verdict."""
    top = scores.dropna(subset="score").nlargest(MOST_BARS, "score")
    verdict = top["changed"].map({1: "changed", 0: "not changed"}).fillna("undecided")
    colours = alt.Scale(domain=["changed", "not changed", "undecided"], range=[ORANGE, BLUE, GREY])
    legend = alt.Legend(title=None, orient="top", values=sorted(set(verdict)))
    dots = (
        alt.Chart(top[["target", "score"]].assign(verdict=verdict), width=300, height=alt.Step(17))
        .mark_point(filled=True, size=70, opacity=1)
        .encode(
            x=alt.X("score:Q", title=measure, scale=alt.Scale(zero=False)),
            y=alt.Y("target:N", title=None, sort=None, axis=alt.Axis(grid=True, labelLimit=220)),
            color=alt.Color("verdict:N", scale=colours, legend=legend),
        )
    )
    return svg(dots)


def share_chart(shares: pd.DataFrame, senses: int, periods: list[str]) -> str:
    """A bar for each period, and none in a gap. All but the first `senses` are grey."""
    names = [f"sense {number}" for number in range(min(senses, len(PALETTE)))]
    shares = shares.assign(sense=shares["sense"].clip(upper=len(names))).dropna(subset="share")
    shares = shares.groupby(["period", "sense"], as_index=False)[["share"]].sum()
    shares["name"] = shares["sense"].map(dict(enumerate([*names, "others"])))
    colours = alt.Scale(domain=[*names, "others"], range=[*PALETTE[: len(names)], GREY])
    bars = (
        alt.Chart(shares, width=min(600, 36 * len(periods)), height=120)
        .mark_bar()
        .encode(
            x=alt.X("period:N", title=None, scale=alt.Scale(domain=periods)),
            y=alt.Y("share:Q", title="share of uses", axis=alt.Axis(format="%")),
            color=alt.Color("name:N", title=None, scale=colours),
            order="sense:Q",
        )
    )
    return svg(bars)


def metric_chart(evaluation: pd.DataFrame, metric: str) -> str:
    """Each model and method's value with its interval. Baselines are grey."""
    rows = evaluation.dropna(subset="value")
    data = rows[["value", "ci_low", "ci_high"]].assign(
        label=rows["model"] + ": " + rows["method"],
        colour=(rows["model"] == "baseline").map({True: GREY, False: BLUE}),
    )
    base = alt.Chart(data, width=260, height=alt.Step(17)).encode(
        y=alt.Y("label:N", title=None, sort=None, axis=alt.Axis(labelLimit=220)),
        color=alt.Color("colour:N", scale=None),
    )
    lines = base.mark_rule().encode(x=alt.X("ci_low:Q", title=metric), x2="ci_high:Q")
    return svg(lines + base.mark_point(filled=True, size=70, opacity=1).encode(x="value:Q"))


def svg(chart: alt.TopLevelMixin) -> str:
    return str(vl_convert.vegalite_to_svg(chart.to_dict(validate=False)))
