"""The ranking's verdict: a change must be significant, and be more than ordinary drift."""

import math
from collections.abc import Iterable

import numpy as np
import pandas as pd

from sensedrift.change.binary import MIN_RANDOM_WORDS, apply_thresholds, with_note
from sensedrift.change.documents import TOO_MANY_WORDS
from sensedrift.change.false_discoveries import highest_passing_p, q_values
from sensedrift.change.probability import LIKELY
from sensedrift.change.ranking import says_changed
from sensedrift.change.stored import ASSESSED, SCORE_COLUMNS, Assessed
from sensedrift.config.change import CONFIRMED, SENSE_MEASURES, TESTED
from sensedrift.store.frames import typed
from sensedrift.text.condition import UNLIKE

KEYS = ["target", "role", "period_a", "period_b"]

_UNCONFIRMED = (
    "a difference in senses is probable, but chance is not ruled out; more uses may settle it"
)
_PEERS = 20


def decide(
    scores: pd.DataFrame,
    assessed: Iterable[Assessed],
    *,
    deviations: dict[str, float],
    model: str,
    measure: str,
    verdict: str,
    fdr: float,
    percentile: float,
    untested: int,
) -> pd.DataFrame:
    """Every row gets its rule's verdict, and the ranking's rows are judged."""
    own = (scores["model"] == model) & (scores["measure"] == measure)
    scores = apply_thresholds(scores, deviations=deviations, tested=own & (verdict in TESTED))
    rows = [file.name._asdict() | row for file in assessed for row in file.table().to_pylist()]
    types = dict.fromkeys([*KEYS, *ASSESSED.names], "str")
    judged = judge(
        scores,
        typed(rows, types | dict.fromkeys(["p", "least_p", "margin"], "float64")),
        model=model,
        measure=measure,
        verdict=verdict,
        fdr=fdr,
        percentile=percentile,
        untested=untested,
    )
    return judged.sort_values(["model", "role", "target"], kind="stable")


def among_vocabulary(
    scores: pd.DataFrame, percentiles: dict[str, float], model: str, measure: str
) -> pd.DataFrame:
    """Discovery's `percentiles` take the place of those among random words."""
    own = (scores["model"] == model) & (scores["measure"] == measure) & scores["score"].notna()
    own &= scores["role"] == "target"
    return scores.assign(
        percentile=scores["percentile"].mask(own, scores["target"].map(percentiles))
    )


def withheld(scores: pd.DataFrame, differences: dict[tuple[str, str], list[str]]) -> pd.DataFrame:
    """Where the periods' texts differ in their condition, that may be all that has changed."""
    scores = scores.copy()
    for (a, b), causes in differences.items():
        unsure = (scores["period_a"] == a) & (scores["period_b"] == b) & says_changed(scores)
        if causes and unsure.any():
            note = with_note(scores["note"], f"{UNLIKE}: {', '.join(causes)}")
            scores["note"] = scores["note"].mask(unsure, note)
            for column in ("changed", "rule", "threshold"):
                scores[column] = scores[column].mask(unsure)
    return scores


def judge(
    scores: pd.DataFrame,
    assessed: pd.DataFrame,
    *,
    model: str,
    measure: str,
    verdict: str,
    fdr: float,
    percentile: float,
    untested: int = 0,
) -> pd.DataFrame:
    """Add q, the interval and the percentile to one model's and measure's rows.

    A `verdict` that rests on the test is given here. `untested` counts the words that discovery
    passed over.
    """
    own = scores[(scores["model"] == model) & (scores["measure"] == measure)].dropna(subset="score")
    random, rows = own[own["role"] == "random"], own[own["role"] != "random"].copy()
    found = rows[KEYS].merge(assessed, how="left", on=KEYS).set_index(rows.index)
    rows["p"], rows["warnings"] = found["p"], found["warnings"]
    rows["note"] = with_note(rows["note"], found["note"])
    rows["ci_low"] = (rows["score"] - found["margin"]).clip(lower=0)
    highest = 1 if measure in SENSE_MEASURES else None
    rows["ci_high"] = (rows["score"] + found["margin"]).clip(upper=highest)
    bound = pd.Series(np.nan, rows.index)
    for role, p in rows["p"].dropna().groupby(rows["role"]):
        family = rows.loc[p.index, "target"], untested if role == "target" else 0
        rows.loc[p.index, "q"] = q = q_values(p, *family)
        bound[p.index] = highest_passing_p(q, *family, fdr)
    significant = rows["q"] < fdr
    held_back = ~significant & (rows["p"] < fdr) & (found["least_p"] >= bound)

    needed = pd.Series(np.nan, rows.index)
    for pair, peers in random.groupby(KEYS[2:]):
        same = rows[(rows["period_a"] == pair[0]) & (rows["period_b"] == pair[1])]
        for row in same.itertuples() if len(peers) >= MIN_RANDOM_WORDS else ():
            without_change = row.chance + (row.score - row.raw)
            ordinary = without_change + _drift_of_like_frequency(peers, row.frequency)
            rows.loc[row.Index, "percentile"] = 100 * np.mean(ordinary < row.score)
            needed[row.Index] = ordinary[math.ceil(percentile * len(ordinary) / 100) - 1]

    if verdict == CONFIRMED:  # The ranking gives it, and these rows keep their rule.
        unsure = held_back & says_changed(rows)
        rows["note"] = rows["note"].mask(unsure, with_note(rows["note"], TOO_MANY_WORDS))
    elif verdict in TESTED:
        compared = needed.notna()
        if verdict == "probability":
            enough, doubts = rows["probability"] >= LIKELY, {}
            weak = enough & rows["q"].notna() & ~significant
            rows["note"] = rows["note"].mask(weak, with_note(rows["note"], _UNCONFIRMED))
            rule = pd.Series("significant_and_probable", rows.index)
            needed[:] = np.nan
        else:
            enough = ~compared | (rows["score"] > needed)
            rule = compared.map({True: "significant_and_unusual", False: "significant"})
            # One table does not mix a strict verdict with a lax one.
            mixed = significant & ~compared & compared.any()
            doubts = {"too few random words have a score here to compare it with": mixed}
        decided = rows["q"].notna()
        for why, unsure in (doubts | {TOO_MANY_WORDS: held_back & enough}).items():
            rows["note"] = rows["note"].mask(unsure, with_note(rows["note"], why))
            decided &= ~unsure
        rows["changed"] = (significant & enough).astype("Int64").where(decided)
        rows["rule"], rows["threshold"] = rule.where(decided), needed.where(decided)
    return pd.concat([scores.drop(rows.index), rows.astype(SCORE_COLUMNS)]).sort_index()


def _drift_of_like_frequency(random: pd.DataFrame, frequency: int) -> np.ndarray:
    """Sorted scores beyond chance, of those half to twice as common (Card 2023) or the nearest."""
    distance = np.abs(np.log2(random["frequency"].to_numpy(float) / frequency))
    reach = max(1, np.sort(distance)[:_PEERS][-1])
    return np.sort((random["raw"] - random["chance"]).to_numpy()[distance <= reach])
