"""Senses against gold senses and rated pairs, beside the baseline of one sense for every word."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sensedrift.evaluation.bootstrap import Row, estimate
from sensedrift.evaluation.human import rated_pairs
from sensedrift.evaluation.metrics import acc, ari, v_measure, weighted_mean
from sensedrift.text.gold.judgments import RELATED


def target_agreement(uses: pd.DataFrame, senses: dict[str, pd.DataFrame]) -> Iterator[Row]:
    """One target's metrics for each model and clustering. Noise uses are not scored."""
    baseline = pd.DataFrame(0, index=uses.index, columns=["one_sense", "one_sense_per_period"])
    pairs, gold = rated_pairs(uses), pd.factorize(uses["gold_sense"])[0]
    for model, table in {**senses, "baseline": baseline}.items():
        for column in table.columns.drop("use_id", errors="ignore"):
            method = column.removesuffix("_per_period")
            labels = table[column].fillna(-1).to_numpy(int)
            scope = "joint" if method == column else "per_period"
            names = {"model": model, "method": method, "scope": scope}
            known, period = (gold >= 0) & (labels >= 0), uses["period"].to_numpy()
            groups = (
                [known] if scope == "joint" else [known & (period == p) for p in np.unique(period)]
            )
            for metric in (ari, acc) if (gold >= 0).any() else ():
                values = [metric(gold[rows], labels[rows]) for rows in groups if rows.sum() > 1]
                value = np.mean(values) if values else np.nan
                yield names | {"metric": metric.__name__, "value": value, "weight": 1}
            if scope == "joint":
                yield from (names | row for row in joint_agreement(gold, pairs, labels))


def joint_agreement(
    gold: NDArray[np.integer], pairs: pd.DataFrame, labels: NDArray[np.integer]
) -> Iterator[Row]:
    """The metrics of Jenkins et al. (2025). A use without a sense has -1.

    With one gold sense the V-measure is 1 or 0, so those words are counted apart.
    """
    known = (gold >= 0) & (labels >= 0)
    if senses := len(np.unique(gold[gold >= 0])):
        value = v_measure(gold[known], labels[known]) if known.sum() > 1 else np.nan
        metric = "v_measure" if senses > 1 else "v_measure_one_sense"
        yield {"metric": metric, "value": value, "weight": 1}
    if len(pairs):
        a, b = labels[pairs["a"]], labels[pairs["b"]]
        right = ((a == b) == (pairs["mean"].to_numpy() >= RELATED))[(a >= 0) & (b >= 0)]
        value = right.mean() if len(right) else np.nan
        yield {"metric": "pair_accuracy", "value": value, "weight": len(right)}


def evaluate_senses(agreements: pd.DataFrame, gold: str, *, seed: int) -> Iterator[Row]:
    """The weighted mean over targets of the rows from `target_agreement`."""
    keys = ["model", "method", "scope", "metric"]
    for names, rows in agreements.groupby(keys):
        values, weights = rows[["value", "weight"]].dropna().to_numpy().T
        row = dict(zip(keys, names, strict=True), task="senses", gold=gold, n_gold=len(rows))
        yield row | estimate(weighted_mean, values, weights, seed=seed)
