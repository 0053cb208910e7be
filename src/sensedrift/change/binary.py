"""Rules that decide whether a target changed."""

import numpy as np
import pandas as pd

from sensedrift.change.measures import Senses, sense_counts

BY_SENSES = "sense_gained_or_lost"


def gained_or_lost(early: Senses, late: Senses) -> bool:
    """Whether a sense is all but absent from one period and established in the other.

    The two limits grow with the period's sample, as they do for Word Usage Graphs.
    """
    counts = sense_counts(early, late)
    sizes = counts.sum(axis=1, keepdims=True)
    absent = counts <= np.clip(np.round(0.01 * sizes), 1, 3)
    established = counts >= np.clip(np.round(0.1 * sizes), 3, 5)
    return bool((absent & established[::-1]).any())


def apply_thresholds(scores: pd.DataFrame, *, deviations: float) -> pd.DataFrame:
    """Decide the rows that no rule has decided, by the mean score of the words of their role."""
    scores = scores.copy()
    peers = scores.groupby(["model", "role", "period_a", "period_b", "measure"])["score"]
    open_rows = scores["rule"].isna() & scores["score"].notna()
    decided = open_rows & (peers.transform("count") > 1)
    threshold = peers.transform("mean") + deviations * peers.transform("std", ddof=0)
    margin = f"{deviations:+g}sd" if deviations else ""
    scores["threshold"] = threshold.where(decided)
    # Where all scores are equal, none stands out.
    stands_out = (scores["score"] >= threshold) & (peers.transform("nunique") > 1)
    scores["changed"] = scores["changed"].mask(decided, stands_out.astype("Int64"))
    scores["rule"] = scores["rule"].mask(decided, "above_" + scores["role"] + "_mean" + margin)
    why = (scores["note"] + "; ").fillna("") + "a threshold needs the scores of two or more words"
    scores["note"] = scores["note"].mask(open_rows & ~decided, why)
    return scores
