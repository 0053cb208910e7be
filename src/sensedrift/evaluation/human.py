"""Measures of change from people's ratings and senses."""

import math
from typing import Any

import numpy as np
import pandas as pd

from sensedrift.change.binary import gained_or_lost
from sensedrift.change.measures import jsd
from sensedrift.store.frames import typed

COLUMNS = ["mu_e", "mu_l", "mu_c", "delta_l", "jsd_anno", "graded", "binary"]


def rated_pairs(uses: pd.DataFrame) -> pd.DataFrame:
    """The pairs within a target's table of uses: their rows `a` and `b`, `median` and `mean`."""
    rows = {use_id: row for row, use_id in enumerate(uses["use_id"])}
    pairs = [
        (row, rows[rating["other"]], rating["median"], rating["mean"])
        for row, ratings in enumerate(uses["ratings"])
        for rating in ratings
        if rating["other"] in rows
    ]
    types = {"a": "int64", "b": "int64", "median": "float64", "mean": "float64"}
    return typed(pairs, types)


def sense_change(early: list[str | None], late: list[str | None]) -> dict[str, float]:
    """Measure change from each use's sense (None for noise). Empty if a period is all noise."""
    numbers, _ = pd.factorize(pd.Series([*early, *late], dtype="str"))
    a, b = (period[period >= 0] for period in np.split(numbers, [len(early)]))
    if not (len(a) and len(b)):
        return {}
    return {
        "jsd_anno": jsd(a, b) ** 2 * math.log(2),  # The divergence, with natural logarithms.
        "graded": jsd(a, b),
        "binary": float(gained_or_lost(a, b, sizes=(len(early), len(late)))),
    }


def human_measures(uses: pd.DataFrame, early: str, late: str) -> dict[str, Any]:
    """The mean ratings within and across two periods, and the change between their senses."""
    pairs, period = rated_pairs(uses), uses["period"].to_numpy()
    a, b = period[pairs["a"]], period[pairs["b"]]

    def mean(first: str, second: str) -> float:
        return pairs["median"][(a == first) & (b == second) | (a == second) & (b == first)].mean()

    means = {"mu_e": mean(early, early), "mu_l": mean(late, late), "mu_c": mean(early, late)}
    senses = (uses["gold_sense"][period == name].tolist() for name in (early, late))
    measures = means | {"delta_l": means["mu_l"] - means["mu_e"]} | sense_change(*senses)
    return dict.fromkeys(COLUMNS, np.nan) | measures
