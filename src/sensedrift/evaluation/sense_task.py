"""Senses against gold senses, beside the baseline of one sense for every word."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from sensedrift.evaluation.bootstrap import estimate_mean
from sensedrift.evaluation.metrics import acc, ari

_METRICS = {"ari": ari, "acc": acc}


def target_agreement(
    uses: pd.DataFrame, senses: dict[str, pd.DataFrame]
) -> Iterator[dict[str, Any]]:
    """One target's ARI and ACC for each model and clustering. Noise uses are not scored."""
    one = pd.DataFrame(0, index=uses.index, columns=["one_sense", "one_sense_per_period"])
    for model, table in {**senses, "baseline": one}.items():
        for column in table.columns.drop("use_id", errors="ignore"):
            method = column.removesuffix("_per_period")
            scope = "joint" if method == column else "per_period"
            known = uses.assign(sense=table[column]).dropna(subset=["gold_sense", "sense"])
            groups = [known] if scope == "joint" else [rows for _, rows in known.groupby("period")]
            pairs = [(rows["gold_sense"], rows["sense"]) for rows in groups if len(rows) > 1]
            for name, metric in _METRICS.items():
                value = np.mean([metric(*pair) for pair in pairs]) if pairs else np.nan
                yield {
                    "model": model,
                    "method": method,
                    "scope": scope,
                    "metric": name,
                    "value": value,
                }


def evaluate_senses(agreements: pd.DataFrame, gold: str, *, seed: int) -> Iterator[dict[str, Any]]:
    """The mean over targets of the rows from `target_agreement`."""
    keys = ["model", "method", "scope", "metric"]
    for names, rows in agreements.groupby(keys):
        values = rows["value"].dropna().to_numpy()
        result = estimate_mean(values, seed=seed)
        yield dict(
            zip(keys, names, strict=True), task="senses", gold=gold, n_gold=len(rows), **result
        )
