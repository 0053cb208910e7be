"""Tables 3 to 6 of the thesis, and the comparison of layers, in one shape."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sensedrift.evaluation import human
from sensedrift.evaluation.bootstrap import estimate_mean
from sensedrift.evaluation.change_tasks import evaluate_change
from sensedrift.evaluation.experiments.words import ModelledWord
from sensedrift.evaluation.metrics import acc, ari
from sensedrift.evaluation.sense_task import evaluate_senses, target_agreement
from sensedrift.store.folders import Role
from sensedrift.store.frames import typed
from sensedrift.text.dates import period_pairs
from sensedrift.text.gold.records import Gold

COLUMNS = {
    **dict.fromkeys(["gold", "row", "model"], "str"),
    **dict.fromkeys(["value", "ci_low", "ci_high"], "float64"),
    "n": "Int64",
    "note": "str",
}


def figures(rows: Iterable[dict[str, Any]]) -> pd.DataFrame:
    return typed(rows, COLUMNS)


def pseudoword_details(words: list[ModelledWord], models: list[str]) -> pd.DataFrame:
    """For each pseudoword and model, the mean and the deviation of ARI and ACC over the runs."""
    rows = []
    for word in words:
        gold = word.uses()["gold_sense"]
        for model in models:
            runs = word.senses(model).drop(columns="use_id").assign(gold=gold).dropna()
            note = word.uses_file.header.note
            row = {"target": word.name, "model": model, "n": len(runs), "note": note}
            truth = runs.pop("gold")
            if truth.nunique() < 2:
                row["note"] = note or "it has no two senses to tell apart"
            for metric in (ari, acc) if truth.nunique() > 1 else ():
                values = [metric(truth, labels) for _, labels in runs.items()]
                row |= {metric.__name__: np.mean(values), f"{metric.__name__}_sd": np.std(values)}
            rows.append(row)
    columns = ["target", "model", "ari", "ari_sd", "acc", "acc_sd", "n", "note"]
    details = pd.DataFrame(rows, columns=columns).sort_values(["target", "model"])
    return details.astype(dict.fromkeys(["target", "model", "note"], "str"))


def pseudowords(details: pd.DataFrame, *, seed: int) -> pd.DataFrame:
    """Table 3: the means over the pseudowords."""
    return figures(
        {"gold": "pseudowords", "row": row, "model": model}
        | estimate_mean(of_model[row].dropna().to_numpy(float), seed=seed)
        for row in ("ari", "ari_sd", "acc", "acc_sd")
        for model, of_model in details.groupby("model")
    )


def sense_clustering(
    words: list[ModelledWord], models: list[str], *, gold: str, seed: int
) -> pd.DataFrame:
    """Table 4: the agreement with gold senses, when each period is clustered alone."""
    agreements = [
        row
        for word in words
        if (uses := word.uses())["gold_sense"].notna().any()
        for row in target_agreement(uses, {model: word.senses(model) for model in models})
        if row["scope"] == "per_period"
    ]
    rows = evaluate_senses(pd.DataFrame(agreements), gold, seed=seed) if agreements else ()
    return figures(row | {"row": f"{row['metric']} {row['method']}"} for row in rows)


def change(
    scores: pd.DataFrame, golds: list[Gold], metric: str, *, periods: list[str], seed: int
) -> pd.DataFrame:
    """Table 5 for the metric `spearman`, and Table 6 for `f1`."""
    scores, rows = scores[scores["role"] == Role.TARGET], []
    for gold in golds:
        pair = gold.periods or (periods[0], periods[-1])
        name = gold.name if pair == (periods[0], periods[-1]) else f"{gold.name} {':'.join(pair)}"
        part = replace(gold, binary={}) if metric == "spearman" else replace(gold, graded={})
        rows += [
            row | {"gold": name, "row": row["method"]}
            for row in evaluate_change(scores, part, pair, seed=seed)
            if row["metric"] == metric and row["method"] != "none_changed"
        ]
    return figures(rows)


def gold_senses(words: list[ModelledWord]) -> pd.DataFrame:
    """Figure 13: how many senses the gold gives each word in each period."""
    rows = [
        (word.name, period, len(sizes), (sizes == 1).sum(), sizes.max())
        for word in words
        for period, senses in word.uses().groupby("period")["gold_sense"]
        if len(sizes := senses.value_counts())
    ]
    columns = ["target", "period", "senses", "senses_of_one_use", "largest_sense"]
    return pd.DataFrame(rows, columns=columns).astype({"target": "str", "period": "str"})


def ratings(words: list[ModelledWord], periods: list[str]) -> pd.DataFrame:
    """Each rated word's measures of change from people's judgments."""
    rows = [
        {"target": word.name, "period_a": a, "period_b": b} | human.human_measures(uses, a, b)
        for word in words
        if any(map(len, (uses := word.uses())["ratings"]))
        for a, b in period_pairs(periods)
    ]
    names = dict.fromkeys(["target", "period_a", "period_b"], "str")
    types = names | dict.fromkeys(human.COLUMNS, "float64") | {"binary": "Int64"}
    return typed(rows, types).sort_values(list(names))


def beside_published(table: pd.DataFrame, published: dict[str, dict[str, float]]) -> pd.DataFrame:
    """Add a column of the `published` values, which are given by row and model."""
    cells = table[["row", "model"]].to_numpy()
    values = [published.get(row, {}).get(model) for row, model in cells]
    return table.assign(published=pd.Series(values, table.index, "float64"))
