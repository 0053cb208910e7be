"""Graded and binary change against gold, beside the trivial baselines."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from sensedrift.evaluation.bootstrap import RESAMPLES, Row, estimate, interval
from sensedrift.evaluation.metrics import Values, accuracy, f1, spearman
from sensedrift.spelling import match_names
from sensedrift.text.gold.records import Gold


def evaluate_change(
    scores: pd.DataFrame, gold: Gold, periods: tuple[str, str], *, seed: int
) -> Iterator[Row]:
    scores = scores[(scores["period_a"] == periods[0]) & (scores["period_b"] == periods[1])]
    scores = scores.sort_values("target", kind="stable")
    targets, scope = scores["target"].unique().tolist(), ":".join(periods)
    tasks = [
        ("graded", gold.graded, "score", [spearman], _random_ranking),
        ("binary", gold.binary, "changed", [f1, accuracy], _constant_answers),
    ]
    for task, values, column, metrics, baselines in tasks:
        if not values:
            continue
        shared = {"task": task, "gold": gold.name, "scope": scope, "n_gold": len(values)}
        rows = scores.assign(truth=scores["target"].map(match_names(targets, values)).map(values))
        for (model, measure), group in rows.groupby(["model", "measure"]):
            truth, predicted = group[["truth", column]].dropna().to_numpy(float).T
            for metric in metrics:
                names = {"model": model, "method": measure, "metric": metric.__name__}
                yield shared | names | estimate(metric, truth, predicted, seed=seed)
        scored = rows.dropna(subset=["truth", column]).drop_duplicates("target")
        for row in baselines(scored["truth"].to_numpy(float), seed):
            yield shared | {"model": "baseline"} | row


def _random_ranking(truth: Values, seed: int) -> Iterator[Row]:
    """The random baseline. By symmetry its mean is 0. The interval holds 95% of rankings."""
    if len(set(truth)) > 1:
        rankings = np.random.default_rng(seed).random((RESAMPLES, len(truth)))
        row = {"method": "random", "metric": "spearman", "value": 0.0, "n": len(truth)}
        yield row | interval(spearman(truth, rankings))


def _constant_answers(truth: Values, seed: int) -> Iterator[Row]:
    for method, answer in ("all_changed", 1), ("none_changed", 0):
        for metric in f1, accuracy:
            result = estimate(metric, truth, np.full_like(truth, answer), seed=seed)
            yield {"method": method, "metric": metric.__name__} | result
