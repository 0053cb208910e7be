"""Rules that decide whether a target changed."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from sensedrift.change.measures import sense_counts
from sensedrift.models.vectors import Labels
from sensedrift.store.folders import Role

MIN_RANDOM_WORDS = 10
BY_SENSES = "sense_gained_or_lost"
ALONE = "a threshold needs the scores of two or more words"


def gained_or_lost(
    early: Labels, late: Labels, limits: Sequence[int] | None = None, sizes: Sequence[int] = ()
) -> bool:
    """Whether a sense is all but absent from one period and established in the other."""
    absent, established = absent_and_established(sense_counts(early, late), limits, sizes)
    return bool((absent & established[::-1]).any())


def absent_and_established(
    counts: np.ndarray, limits: Sequence[int] | None = None, sizes: Sequence[int] = ()
) -> tuple[np.ndarray, np.ndarray]:
    """Flag the senses that are absent, and those that are established, in each period (a row).

    `limits` are an absent sense's most uses and an established one's fewest. By default they grow
    with the period's sample, as they do for Word Usage Graphs, whose `sizes` include noise.
    """
    n = np.reshape(sizes or counts.sum(axis=1), (-1, 1))
    scaled = np.clip(np.round(0.01 * n), 1, 3), np.clip(np.round(0.1 * n), 3, 5)
    most, fewest = limits or scaled
    return counts <= most, counts >= fewest


def apply_thresholds(
    scores: pd.DataFrame, *, deviations: dict[str, float], tested: pd.Series | bool = False
) -> pd.DataFrame:
    """Decide the rows that no rule has decided: changed is at least the mean plus some deviations.

    Both are the random words'. With too few of those, it is the plain mean of the same role.
    The rows that will be `tested` for their verdict can do without a threshold.
    """
    scores = scores.copy()
    keys = [scores[key] for key in ("model", "period_a", "period_b", "measure")]
    random = scores["score"].where(scores["role"] == Role.RANDOM).groupby(keys)
    peers = scores["score"].groupby([*keys, scores["role"]])
    by_random = random.transform("count") >= MIN_RANDOM_WORDS

    def yardstick(statistic: str, **keywords: int) -> pd.Series:
        of_peers = peers.transform(statistic, **keywords)
        return random.transform(statistic, **keywords).where(by_random, of_peers)

    open_rows = scores["rule"].isna() & scores["score"].notna()
    decided = open_rows & (yardstick("count") > 1)
    margin = scores["model"].map(deviations).astype(float).where(by_random, 0)
    threshold = yardstick("mean") + margin * yardstick("std", ddof=0)
    scores["threshold"] = threshold.where(decided)
    # Where all scores are equal, none stands out.
    stands_out = (scores["score"] >= threshold) & (yardstick("nunique") > 1)
    scores["changed"] = scores["changed"].mask(decided, stands_out.astype("Int64"))
    suffix = margin.map(lambda t: f"{t:+g}sd" if t else "").astype("str")
    rule = "above_" + scores["role"].mask(by_random, "random") + "_mean" + suffix
    scores["rule"] = scores["rule"].mask(decided, rule)
    why = with_note(scores["note"], ALONE)
    scores["note"] = scores["note"].mask(open_rows & ~(decided | tested), why)
    return scores


def by_threshold(scores: pd.DataFrame, model: str, deviations: dict[str, float]) -> pd.DataFrame:
    """A tested model's verdicts as they would be without the test, to compare it with others."""
    of_model = (scores["model"] == model) & ~scores["measure"].str.startswith("jsd_")
    undecided = scores.assign(**{name: scores[name].mask(of_model) for name in ("changed", "rule")})
    changed = apply_thresholds(undecided, deviations=deviations)["changed"]
    return scores.assign(changed=changed.where(of_model, scores["changed"]))


def with_note(notes: pd.Series, more: pd.Series | str) -> pd.Series:
    return (notes + "; " + more).fillna(notes).fillna(more)
