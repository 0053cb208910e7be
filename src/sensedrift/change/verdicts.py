"""The ranking's verdict: a change must be significant, and more than ordinary words go through."""

import math

import numpy as np
import pandas as pd

from sensedrift.change.binary import MIN_RANDOM_WORDS, with_note
from sensedrift.change.scoring import SCORE_COLUMNS
from sensedrift.change.significance import q_values
from sensedrift.config.change import SENSE_MEASURES

KEYS = ["target", "role", "period_a", "period_b"]

_PEERS = 20
_Z = 1.96


def judge(
    scores: pd.DataFrame,
    assessed: pd.DataFrame,
    *,
    model: str,
    measure: str,
    decides: bool,
    fdr: float,
    percentile: float,
    untested: int = 0,
) -> pd.DataFrame:
    """Add q, the interval and the percentile to one model's and measure's rows.

    If it `decides`, their verdicts follow from those. `untested` is what discovery passed over.
    """
    own = scores[(scores["model"] == model) & (scores["measure"] == measure)].dropna(subset="score")
    random, rows = own[own["role"] == "random"], own[own["role"] != "random"].copy()
    found = rows[KEYS].merge(assessed, how="left", on=KEYS).set_index(rows.index)
    rows["p"], rows["warnings"] = found["p"], found["warnings"]
    rows["note"] = with_note(rows["note"], found["note"])
    rows["ci_low"] = (rows["score"] - _Z * found["error"]).clip(lower=0)
    highest = 1 if measure in SENSE_MEASURES else None
    rows["ci_high"] = (rows["score"] + _Z * found["error"]).clip(upper=highest)
    for role, p in rows["p"].dropna().groupby(rows["role"]):
        rows.loc[p.index, "q"] = q_values(p.to_numpy(), untested if role == "target" else 0)

    needed = pd.Series(np.nan, rows.index)
    for pair, peers in random.groupby(KEYS[2:]):
        same = rows[(rows["period_a"] == pair[0]) & (rows["period_b"] == pair[1])]
        for row in same.itertuples() if len(peers) >= MIN_RANDOM_WORDS else ():
            ordinary = row.chance + _drift_of_like_frequency(peers, row.frequency)
            rows.loc[row.Index, "percentile"] = 100 * np.mean(ordinary < row.score)
            needed[row.Index] = ordinary[math.ceil(percentile * len(ordinary) / 100) - 1]

    if decides:
        significant, compared = rows["q"] < fdr, needed.notna()
        changed = significant & (~compared | (rows["score"] > needed))
        # One table does not mix a strict verdict with a lax one.
        unsure = significant & ~compared & compared.any()
        why = with_note(rows["note"], "these periods have too few random words to compare it with")
        rows["note"], decided = rows["note"].mask(unsure, why), rows["q"].notna() & ~unsure
        rule = compared.map({True: "significant_and_unusual", False: "significant"})
        rows["changed"], rows["rule"] = changed.astype("Int64").where(decided), rule.where(decided)
        rows["threshold"] = needed.where(decided)
    return pd.concat([scores.drop(rows.index), rows.astype(SCORE_COLUMNS)]).sort_index()


def _drift_of_like_frequency(random: pd.DataFrame, frequency: int) -> np.ndarray:
    """Sorted scores beyond chance, of those half to twice as common (Card 2023) or the nearest."""
    distance = np.abs(np.log2(random["frequency"].to_numpy(float) / frequency))
    reach = max(1, np.sort(distance)[:_PEERS][-1])
    return np.sort((random["score"] - random["chance"]).to_numpy()[distance <= reach])
