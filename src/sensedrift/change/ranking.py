"""The targets in order of their change."""

import numpy as np
import pandas as pd

from sensedrift.change.settings import LIKELY, Rule
from sensedrift.config.change import CONFIRMED, TESTED
from sensedrift.senses.documents import TOO_MANY_WORDS
from sensedrift.store.folders import Role

ONLY_ASIDE = "a name or a set phrase may explain it; exclude those uses to settle it"
RANKING_COLUMNS = [
    *("target", "period_a", "period_b", "score", "changed", "rule", "n_a", "n_b"),
    *("p", "q", "ci_low", "ci_high", "percentile", "warnings", "note", "probability", "reused"),
]


def ranking(scores: pd.DataFrame, rule: Rule, role: Role = Role.TARGET) -> pd.DataFrame:
    """Sort the targets, most changed first and unscored last. Another measure can decide."""
    measure, verdict = rule.measure, rule.verdict
    rows = scores[(scores["model"] == rule.model) & (scores["role"] == role)]
    keys, decision = ["target", "period_a", "period_b"], ["changed", "rule"]
    deciding = measure if verdict in (*TESTED, CONFIRMED) else verdict
    ranked = rows[rows["measure"] == measure].drop(columns=decision)
    ranked = ranked.merge(rows.loc[rows["measure"] == deciding, keys + decision], on=keys)
    if verdict == CONFIRMED:
        ranked = _confirmed(ranked, rule.fdr)
    return ranked.sort_values(["score", "target"], ascending=[False, True])[RANKING_COLUMNS]


def _confirmed(ranked: pd.DataFrame, fdr: float) -> pd.DataFrame:
    """Keep a rule's "changed" only where the test agrees. An untested word is undecided."""
    decided = ranked["q"].notna() & ~ranked["note"].str.contains(f"{TOO_MANY_WORDS}|{ONLY_ASIDE}")
    changed, rule = ranked["changed"] * (ranked["q"] < fdr), "significant_and_" + ranked["rule"]
    return ranked.assign(changed=changed.where(decided), rule=rule.where(decided))


def says_changed(rows: pd.DataFrame) -> pd.Series:
    """Which rows have the verdict yes. An undecided one has not."""
    return rows["changed"].eq(1).fillna(False).astype(bool)


def changed_words(ranked: pd.DataFrame) -> set[str]:
    """The words that changed in any comparison."""
    return set(ranked.loc[says_changed(ranked), "target"])


def by_word(ranked: pd.DataFrame) -> pd.DataFrame:
    """Each target's highest row, among those that changed or else are undecided but probable."""
    probable = ranked["changed"].isna() & (ranked.get("probability", 0) >= LIKELY)
    tier = np.select([says_changed(ranked), probable], [2, 1])
    best = pd.Series(tier, ranked.index).groupby(ranked["target"]).transform("max")
    return ranked[tier == best].drop_duplicates("target")
