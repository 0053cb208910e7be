"""The parts of the ranking that depend on all words: q, the percentile and the verdict."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from sensedrift.change.binary import MIN_RANDOM_WORDS, with_note
from sensedrift.change.events import BY_USER, in_order, with_q
from sensedrift.change.false_discoveries import highest_passing_p, q_values
from sensedrift.change.outcomes import UNUSUAL, outcome
from sensedrift.change.ranking import ONLY_ASIDE, says_changed
from sensedrift.change.settings import Rule
from sensedrift.change.stored import KEYS, SCORE_COLUMNS
from sensedrift.config.change import CONFIRMED, SENSE_MEASURES, TESTED
from sensedrift.senses.documents import TOO_MANY_WORDS
from sensedrift.store.folders import Role
from sensedrift.store.frames import typed
from sensedrift.text.condition import UNLIKE

_PEERS = 20
_COPIED = ["warnings", "probability", "reused"]
_OF_SENSES = ["judged_a", "judged_b", "by_user", "reach", "uncompared"]
_OUTCOME = {"changed": "Int64", "rule": "str", "note": "str"}


def among_vocabulary(
    scores: pd.DataFrame, percentiles: dict[str, float], rule: Rule
) -> pd.DataFrame:
    """Put discovery's `percentiles` in the place of those among random words."""
    ranked = rule.ranks(scores) & scores["score"].notna() & (scores["role"] == Role.TARGET)
    discovered = scores["target"].map(percentiles)
    return scores.assign(percentile=scores["percentile"].mask(ranked, discovered))


def withheld(scores: pd.DataFrame, differences: dict[tuple[str, str], list[str]]) -> pd.DataFrame:
    """Withhold a yes where the texts differ in condition, which may be all that has changed."""
    scores = scores.copy()
    for (a, b), causes in differences.items():
        unsure = (scores["period_a"] == a) & (scores["period_b"] == b) & says_changed(scores)
        unsure &= scores["rule"] != BY_USER
        if causes and unsure.any():
            _add_note(scores, unsure, f"{UNLIKE}: {', '.join(causes)}")
            for column in ("changed", "rule", "threshold"):
                scores[column] = scores[column].mask(unsure)
    return scores


def judge(
    scores: pd.DataFrame, tests: pd.DataFrame, moves: pd.DataFrame, how: Rule, untested: int = 0
) -> pd.DataFrame:
    """Add q, the interval and the percentile to one model's and measure's rows.

    A `verdict` that rests on events is given here, and its p is that of the senses. `untested`
    counts the words that discovery passed over.
    """
    scored, verdict, fdr = scores[how.ranks(scores)].dropna(subset="score"), how.verdict, how.fdr
    is_random = scored["role"] == Role.RANDOM
    random, rows = scored[is_random], scored[~is_random].copy()
    tested = rows[KEYS].merge(tests, how="left", on=KEYS).set_index(rows.index)
    rows["p"] = tested["senses_p" if verdict in TESTED else "p"]
    rows[_COPIED], rows["note"] = tested[_COPIED], with_note(rows["note"], tested["note"])
    rows["ci_low"] = (rows["score"] - tested["margin"]).clip(lower=0)
    highest = 1 if how.measure in SENSE_MEASURES else None
    rows["ci_high"] = (rows["score"] + tested["margin"]).clip(upper=highest)
    bound = pd.Series(np.nan, rows.index)
    for role, p in rows["p"].dropna().groupby(rows["role"]):
        family = rows.loc[p.index, "target"], untested if role == Role.TARGET else 0
        rows.loc[p.index, "q"] = q = q_values(p, *family)
        bound[p.index] = highest_passing_p(q, *family, fdr)
    held_back = (rows["q"] >= fdr) & (rows["p"] < fdr) & (tested["least_p"] >= bound)

    needed = pd.Series(np.nan, rows.index)
    for pair, peers in random.groupby(KEYS[2:]):
        same = rows[(rows["period_a"] == pair[0]) & (rows["period_b"] == pair[1])]
        if len(peers) >= MIN_RANDOM_WORDS and len(same):
            standing = np.array(list(_among_peers(same, peers, how.percentile)))
            rows.loc[same.index, "percentile"], needed[same.index] = standing.T
    if verdict == CONFIRMED:  # The ranking gives it, and these rows keep their rule.
        _add_note(rows, held_back & says_changed(rows), TOO_MANY_WORDS)
        aside = tested["judged_a"] + tested["judged_b"] < rows["n_a"] + rows["n_b"]
        moved = rows[KEYS].merge(moves[KEYS].drop_duplicates(), how="left", indicator=True)
        unmoved = (moved["_merge"] != "both").to_numpy()
        _add_note(rows, aside.fillna(False) & unmoved & says_changed(rows), ONLY_ASIDE)
    elif verdict in TESTED and len(rows):
        rows["threshold"] = needed.where(pd.Series(verdict == "significance", rows.index))
        facts = rows.assign(
            held_back=held_back,
            untested=tested["p"].isna(),
            **tested[_OF_SENSES],
        )
        by_row = defaultdict(list)
        for move in in_order(with_q(moves, rows)).itertuples():
            by_row[move.target, move.period_a, move.period_b].append(move)
        compared = bool(rows["threshold"].notna().any())
        outcomes = (
            outcome(row, by_row[row.target, row.period_a, row.period_b], how, compared)
            for row in facts.itertuples()
        )
        decided = typed(outcomes, _OUTCOME).set_index(rows.index)
        rows["changed"], rows["rule"] = decided["changed"], decided["rule"]
        rows["note"] = with_note(rows["note"], decided["note"])
        rows["threshold"] = rows["threshold"].where(rows["rule"] == UNUSUAL)
        rows["probability"] = rows["probability"].mask((rows["rule"] == BY_USER) | facts["by_user"])
    return pd.concat([scores.drop(rows.index), rows.astype(SCORE_COLUMNS)]).sort_index()


def _add_note(rows: pd.DataFrame, where: pd.Series, note: str) -> None:
    rows["note"] = rows["note"].mask(where, with_note(rows["note"], note))


def _among_peers(
    rows: pd.DataFrame, random: pd.DataFrame, percentile: float
) -> Iterator[list[float]]:
    """Give each row's percentile among random words, and the score at the given `percentile`.

    Its peers are those that are half to twice as common (Card 2023), or else the nearest.
    """
    frequencies = random["frequency"].to_numpy(float)
    drift = (random["raw"] - random["chance"]).to_numpy()
    for row in rows[["frequency", "chance", "score", "raw"]].itertuples():
        distance = np.abs(np.log2(frequencies / row.frequency))
        reach = max(1, np.sort(distance)[:_PEERS][-1])
        ordinary = row.chance + (row.score - row.raw) + np.sort(drift[distance <= reach])
        place = math.ceil(percentile * len(ordinary) / 100) - 1
        yield [100 * np.mean(ordinary < row.score), ordinary[place]]
