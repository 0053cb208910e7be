"""A word's events: the senses' moves in the comparisons in which it changed."""

import pandas as pd

from sensedrift.change.ranking import ranking, says_changed
from sensedrift.change.settings import Rule
from sensedrift.change.stored import EVENT_COLUMNS, KEYS
from sensedrift.store.folders import Role

BY_USER = "significant_in_your_senses"


def with_q(moves: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """Correct each move's p by the factor that corrected its comparison's, or else by more."""
    of_rows = moves[KEYS].merge(rows, how="left", on=KEYS).set_index(moves.index)
    factor = (moves["p"] / of_rows["p"]).clip(lower=1)
    return moves.assign(q=(of_rows["q"] * factor).clip(upper=1))


def in_order(moves: pd.DataFrame) -> pd.DataFrame:
    """Put each word's most telling move first: the largest, where a rise in time counts twice."""
    rise = moves["share_b"] - moves["share_a"]
    weight = (rise.abs() * (1 + ((rise > 0) & moves["since"].notna()))).round(9)
    keys = ["role", "target", "weight", "sense"]
    return moves.assign(weight=-weight).sort_values(keys, kind="stable").drop(columns="weight")


def events_in(scores: pd.DataFrame, moves: pd.DataFrame, rule: Rule) -> pd.DataFrame:
    """Pick the events from the moves. Where the rule has a test, each must pass it."""
    roles = Role.TARGET, Role.PLANTED
    ranked = pd.concat(ranking(scores, rule, role).assign(role=role.value) for role in roles)
    changed = ranked[says_changed(ranked)]
    events = with_q(moves.merge(changed[[*KEYS, "rule"]], on=KEYS), changed)
    passed = (events["q"] < rule.fdr) | ~events["rule"].str.startswith("significant")
    passed &= (events["source"] == "user") | (events["rule"] != BY_USER)
    return in_order(events.loc[passed, list(EVENT_COLUMNS)]).astype(EVENT_COLUMNS)
