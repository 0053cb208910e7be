"""The HTML report: one file that needs no network and no script."""

from functools import partial
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from sensedrift.config.schema import Config
from sensedrift.corpora.dates import Periods, period_pairs
from sensedrift.report.charts import MOST_BARS, metric_chart, score_chart, share_chart
from sensedrift.report.senses import MOST_WORDS, sense_views
from sensedrift.report.tables import ranking
from sensedrift.report.timeline import Timeline

_HEADLINE_METRICS = {"graded": "spearman", "binary": "f1", "senses": "ari"}


def template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader("sensedrift.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_cell,
    )
    return environment.get_template(name)


def render(
    config: Config,
    scores: pd.DataFrame,
    evaluation: pd.DataFrame,
    *,
    described: list[Path],
    assessed: list[Path],
    periods: Periods,
    timeline: list[str],
    documents: dict[str, int],
    warnings: list[str],
    experiments: list[str],
) -> str:
    """`experiments` are whole pages, whose bodies become sections."""
    evaluation = evaluation[evaluation["model"].isin([*config.main_models, "baseline"])]
    measure, pairs = config.measure, period_pairs(periods)
    by_pair = dict(iter(scores.groupby(["period_a", "period_b"])))
    overall = by_pair[pairs[-1]] if pairs else scores
    rank = partial(ranking, model=config.primary_model, measure=measure, verdict=config.verdict)
    senses = sense_views(described, rank(overall)["target"].tolist())
    history = Timeline(timeline, config.change.min_uses, config.change.sense_limits)
    for view in senses.values() if len(periods) > 2 else ():
        own = [view["file"]], [file for file in assessed if file.name == view["file"].name]
        view["timing"] = history.timing(*own).iloc[0].dropna().to_dict()
        view["chart"] = share_chart(history.shares(own[0]), len(view["senses"]), timeline)
    return template("index.html").render(
        config=config,
        data_name=config.data.name,
        periods=periods,
        documents=documents,
        warnings=warnings,
        experiments=[page.split("<body>")[1].split("</body>")[0] for page in experiments],
        measure=measure,
        by_random=scores["rule"].str.contains("random").any(),
        most_bars=MOST_BARS,
        most_words=MOST_WORDS,
        senses=senses,
        by_percentile=scores["percentile"].notna().any(),
        rankings={pair: _ranking_view(rank(by_pair[pair])) for pair in pairs[-1:] + pairs[:-1]},
        models={
            name: {
                role: _model_view(rows, measure)
                for role, rows in overall[overall["model"] == name].groupby("role")
            }
            for name in config.main_models
        },
        golds={gold: _gold_view(rows) for gold, rows in evaluation.groupby("gold")},
    )


def _ranking_view(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.assign(percentile=rows["percentile"].round().astype("Int64"))
    for name in ("p", "q"):
        rows[name] = rows[name].map("{:.3f}".format, na_action="ignore").replace("0.000", "<0.001")
    return rows.drop(columns=["period_a", "period_b"]).dropna(axis=1, how="all")


def _model_view(scores: pd.DataFrame, measure: str) -> dict[str, object]:
    table = scores.pivot(index="target", columns="measure", values="score")
    measure = measure if measure in table else "apd"  # Not every model has a cut.
    chosen = scores[scores["measure"] == measure]
    return {
        "table": table.sort_values(measure, ascending=False).head(MOST_BARS).reset_index(),
        "chart": score_chart(chosen, measure) if chosen["score"].notna().any() else "",
    }


def _gold_view(evaluation: pd.DataFrame) -> dict[str, object]:
    evaluation = evaluation.sort_values(
        "model", key=lambda model: model == "baseline", kind="stable"
    )
    charts = []
    for task, metric in _HEADLINE_METRICS.items():
        for scope, rows in evaluation[evaluation["metric"] == metric].groupby("scope"):
            if rows["value"].notna().any():
                charts.append({"task": task, "scope": scope, "svg": metric_chart(rows, metric)})
    return {
        "charts": charts,
        "table": evaluation.drop(columns="gold").sort_values(
            ["task", "scope", "metric"], kind="stable"
        ),
        "skipped": evaluation[evaluation["n"] < evaluation["n_gold"]].nsmallest(1, "n"),
    }


def _cell(value: object) -> object:
    if value is pd.NA or (isinstance(value, float) and pd.isna(value)):
        return ""
    return f"{value:.3f}" if isinstance(value, float) else value
