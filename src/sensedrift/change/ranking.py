"""The targets in order of their change."""

import pandas as pd

from sensedrift.sections.change import TESTED

RANKING_COLUMNS = [
    *("target", "period_a", "period_b", "score", "changed", "rule", "n_a", "n_b"),
    *("p", "q", "ci_low", "ci_high", "percentile", "warnings", "note", "probability"),
]


def ranking(
    scores: pd.DataFrame, model: str, measure: str, verdict: str, role: str = "target"
) -> pd.DataFrame:
    """Most changed first, and the targets without a score last. Another measure can decide."""
    own = scores[(scores["model"] == model) & (scores["role"] == role)]
    keys, decision = ["target", "period_a", "period_b"], ["changed", "rule"]
    verdict = measure if verdict in TESTED else verdict
    ranked = own[own["measure"] == measure].drop(columns=decision)
    ranked = ranked.merge(own.loc[own["measure"] == verdict, keys + decision], on=keys)
    return ranked.sort_values(["score", "target"], ascending=[False, True])[RANKING_COLUMNS]


def by_word(ranked: pd.DataFrame) -> pd.DataFrame:
    """Each target's highest row of the ranking, among those in which it changed if it has any."""
    best = ranked.sort_values("changed", ascending=False, kind="stable").drop_duplicates("target")
    return ranked[ranked.index.isin(best.index)]
