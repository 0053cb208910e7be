"""Each model's settings, and how a sweep's metrics depend on them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from sensedrift.config.schema import Config
from sensedrift.config.sweeps import flat
from sensedrift.report.charts import method_looks, round_ticks
from sensedrift.report.rendering import render


class SweepView(NamedTuple):
    """The results of one sweep against one gold."""

    name: str
    gold: str
    seeds: int
    best: pd.DataFrame
    charts: dict[str, list[str]]  # by metric, one for each setting


def models_table(config: Config) -> pd.DataFrame:
    """A row for each model, and a column for each setting that any has."""
    sweeps = {cell: name for name, sweep in config.sweeps.items() for cell in sweep.cells}
    rows = []
    for name, model in config.models.items():
        settings = dict(flat(model.model_dump(exclude_none=True) | {"seed": config.seed_of(model)}))
        about = {"model": name, "sweep": sweeps.get(name), "kind": settings.pop("kind")}
        rows.append(about | {key: _cell(value) for key, value in settings.items()})
    table = pd.DataFrame(rows, dtype=object)
    texts = [name for name, column in table.items() if not column.map(_is_number).all()]
    return table.astype(dict.fromkeys(texts, "str"))


def sweep_views(config: Config, evaluation: pd.DataFrame) -> Iterator[SweepView]:
    for name, sweep in config.sweeps.items():
        keys = [key for key in sweep.keys if key != "seed"]
        cells = pd.DataFrame(list(sweep.cells.values()), list(sweep.cells), sweep.keys)
        cells = cells.reindex(columns=[*keys, "seed"], fill_value="")
        rows = evaluation.dropna(subset="value").join(cells.add_prefix("key "), "model", "inner")
        # The primary model has every task, and one cell is no sweep.
        rows = rows[rows.groupby(["gold", "task", "method"])["model"].transform("nunique") > 1]
        for gold, of_gold in rows.groupby("gold"):
            of_gold["title"] = of_gold["task"] + " " + of_gold["metric"] + ", " + of_gold["scope"]
            charts = {
                str(title): [_chart(group, key, cells[key].unique()) for key in keys or ["seed"]]
                for title, group in of_gold.groupby("title")
            }
            yield SweepView(name, str(gold), cells["seed"].nunique(), _best(of_gold, keys), charts)


def _best(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Find the best settings for each metric, by the mean over the seeds."""
    groups = rows.groupby(["title", "method", *(f"key {key}" for key in keys)], sort=False)
    cells = groups["value"].agg(mean="mean", lowest="min", highest="max").reset_index()
    best = cells.loc[cells.groupby("title")["mean"].idxmax()].rename(columns={"title": "metric"})
    return best.rename(columns=lambda name: name.removeprefix("key "))


def _chart(rows: pd.DataFrame, key: str, values: Any) -> str:
    """Chart one setting: the mean and range of each seed's mean over the other settings."""
    places = rows[f"key {key}"].map(list(values).index).rename("place")
    by_seed = rows.groupby(["method", places, "key seed"])["value"].mean()
    spread = by_seed.groupby(level=[0, 1]).agg(["mean", "min", "max"]).reset_index()
    methods = dict(iter(spread.groupby("method")))
    low, high = spread["min"].min(), spread["max"].max()
    return render(
        "sweep.svg",
        lines=dict(zip(method_looks(list(methods)), methods.values(), strict=False)),
        key=key,
        values=list(map(str, values)),
        metric=rows["metric"].iloc[0],
        words=rows["n"].max(),
        ticks=round_ticks(low - 0.01, high + 0.01, 0.01),
    )


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float)


def _cell(value: Any) -> Any:
    """Format a setting. Reports are shared, so a path loses its folders, which can name people."""
    if isinstance(value, list):
        return ", ".join(str(_cell(item)) for item in value)
    if isinstance(value, dict):
        return _cell(list(filter(None, value.values())))
    if isinstance(value, str | Path) and Path(value).anchor:
        return Path(value).name
    return str(value).lower() if isinstance(value, bool) else value
