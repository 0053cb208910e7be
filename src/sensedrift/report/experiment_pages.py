"""A page for each experiment. The report takes over their bodies."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from sensedrift.config.schema import Config
from sensedrift.evaluation.experiments.running import Result
from sensedrift.evaluation.metrics import acc, ari
from sensedrift.report import experiment_charts as charts
from sensedrift.report.methods import MEANINGS
from sensedrift.report.rendering import render
from sensedrift.spelling import match_names
from sensedrift.store.folders import Role

TITLES = {
    "pseudowords": (
        "Pseudowords",
        "Two words are made into one, and k-means, told how many senses there are, "
        "has to tell them apart. The deviations (sd) are those between runs.",
    ),
    "sense_clustering": (
        "Sense clustering",
        "Agreement with the gold senses, with each period clustered alone.",
    ),
    "graded_change": ("Graded change", "Spearman's correlation with the gold."),
    "binary_change": ("Binary change", "F1 for the words that changed."),
    "thresholds": (
        "Thresholds",
        "The scores of the targets beside those of random words from the corpus. "
        "The dashed line is the threshold.",
    ),
    "influences": (
        "Influences",
        "ACC of the clusters against each factor (influence), against the gold senses (actual), "
        "and of the factor against random labels and against the clusters shuffled.",
    ),
    "layers": ("Layers", "The same transformer, with the mean of other layers."),
    "gold_senses": ("Gold senses", "How many senses the gold gives a word in a period."),
    "plots": ("Maps of uses", "Each point is a use, placed by multidimensional scaling."),
    "ratings": (
        "Ratings",
        "How related people found pairs of uses, from 1 to 4: within the early period (mu_e), "
        "within the late one (mu_l), and across them (mu_c). delta_l is mu_l − mu_e. The other "
        "columns compare the periods' gold senses.",
    ),
    "adaptation": (
        "Adaptation",
        "How well the model guesses masked pieces in sentences of the corpus that it was not "
        "trained on, as cross-entropy. Lower is better.",
    ),
}
_TERMS = MEANINGS | {
    "ari": "the adjusted Rand index: 1 if the senses agree with the known ones, and 0 by chance",
    "acc": "accuracy: the share of uses in the right sense, once the senses are paired off",
}


class Section(NamedTuple):
    charts: list[str]
    table: pd.DataFrame | None = None
    heading: str = ""  # Charts have their own.


def render_experiment(name: str, result: Result, config: Config) -> str:
    table, details = result
    rare = [] if details is None else details.dropna(subset="note").drop_duplicates("target")
    used = {word for row in table.get("row", ()) for word in row.split()}
    return render(
        "experiment.html",
        name=name,
        title=TITLES[name][0],
        text=TITLES[name][1],
        sections=list(_sections(name, table, "prt" if config.measure == "prt" else "apd")),
        terms={term: meaning for term, meaning in _TERMS.items() if term in used},
        published="published" in table,
        published_by=config.published_by,
        warnings=list(_warnings(name, table, config)),
        rare=rare[["target", "note"]] if isinstance(rare, pd.DataFrame) and len(rare) else None,
    )


def _warnings(name: str, table: pd.DataFrame, config: Config) -> Iterator[str]:
    if name == "thresholds":
        drawn = table.loc[table["role"] == Role.RANDOM, "target"].nunique()
        if not config.random_count:
            yield "The targets' own mean is the threshold. Set random_words to compare with those."
        elif drawn < config.random_count:
            by_random = table["rule"].str.contains("random").any()
            instead = "" if by_random else " The targets' own mean is the threshold."
            yield f"The corpus gave {drawn} of the {config.random_count} random words.{instead}"
    for plot in config.plots if name == "plots" else []:
        if not match_names([plot.target], set(table["target"])):
            yield f"{plot.target} has too few uses to be drawn."


def _sections(name: str, table: pd.DataFrame, measure: str) -> Iterator[Section]:
    title = TITLES[name][0]
    if name == "thresholds":
        scored = table[table["measure"] == measure].dropna(subset="score")
        for model, rows in scored.groupby("model"):
            heading = f"{model}: {rows['rule'].max()}"
            yield Section([charts.threshold_chart(rows, measure, heading)])
    elif name == "plots":
        for (target, model), points in table.groupby(["target", "model"], sort=False):
            known, note = points.dropna(subset="gold"), ""
            if len(known):
                pair = known["gold"], known["predicted"]
                note = f"ARI {ari(*pair):.2f}, ACC {acc(*pair):.2f}"
            columns = ["gold", "predicted"] if len(known) else ["predicted"]
            titles = {column: f"{target}, by {model} ({column})" for column in columns}
            yield Section([charts.map_chart(points, *titled, note) for titled in titles.items()])
    elif name == "ratings":
        yield from [Section([], table)] if len(table) else []
    elif name == "adaptation":
        for model, rows in table.groupby("model"):
            yield Section([], rows.drop(columns="model"), str(model))
    elif name == "gold_senses":
        yield from [Section([charts.count_chart(table, title)])] if len(table) else []
    else:
        for gold, rows in table.dropna(subset="value").groupby("gold", sort=False):
            yield Section([charts.table_chart(rows, f"{title}, against {gold}")], _wide(rows))


def _wide(rows: pd.DataFrame) -> pd.DataFrame:
    """Pivot to a column for each model, as in the thesis. Published figures follow in brackets."""
    cells = rows["value"].map("{:.2f}".format)
    if "published" in rows:
        cells += rows["published"].map(lambda value: "" if pd.isna(value) else f" ({value:.2f})")
    wide = rows.assign(cell=cells).pivot(index="row", columns="model", values="cell")
    return wide.loc[rows["row"].unique(), rows["model"].unique()].rename_axis("").reset_index()
