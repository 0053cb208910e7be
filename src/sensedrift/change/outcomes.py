"""One comparison's verdict: yes by an event, no where one is ruled out, and else undecided."""

import math
from typing import Any, NamedTuple

import pandas as pd

from sensedrift.change.confounds import ENOUGH_USES
from sensedrift.change.documents import TOO_MANY_WORDS
from sensedrift.change.events import BY_USER
from sensedrift.change.probability import LIKELY
from sensedrift.change.settings import Rule

PROBABLE, UNUSUAL = "significant_and_probable", "significant_and_unusual"
_USES_FOR_NO = 200  # times the probability, since a small sample can miss a rare sense
FEW_PEERS = "too few random words have a score here to compare it with"


class Outcome(NamedTuple):
    changed: int | None = None
    rule: str | None = None
    note: str | None = None  # why it is undecided, and what would settle it


def outcome(row: Any, moves: list[Any], how: Rule, others_compared: bool) -> Outcome:
    """Decide a row by its `moves`, the most telling first. `others_compared` with random words."""
    if pd.isna(row.q):
        return Outcome(note=None if row.untested else _few_uses(row))
    users = [move for move in moves if move.source == "user"]
    if any(move.q < how.fdr for move in users):
        return Outcome(1, BY_USER)
    if row.by_user:
        rule, meaningful, moves = BY_USER, False, users
    elif how.verdict == "probability":
        rule, meaningful = PROBABLE, row.probability >= LIKELY
    elif pd.notna(row.threshold):
        rule, meaningful = UNUSUAL, row.score > row.threshold
        moves = moves if meaningful else users  # Such a model's senses are mostly topics.
    elif moves and others_compared:  # One table does not mix a strict verdict with a lax one.
        return Outcome(note=FEW_PEERS)
    else:
        rule, meaningful = "significant", bool(moves)

    if passed := [move for move in moves if move.q < how.fdr]:
        topic = "it may be only a topic; read it, and name it or merge it with another"
        return Outcome(1, rule) if meaningful else Outcome(note=f"{_told(passed[0])}, but {topic}")
    if moves:
        chance = "chance is not ruled out; uses from more documents would settle it"
        why = f"there are {TOO_MANY_WORDS}" if row.held_back else chance
        return Outcome(note=_few_uses(row) or f"{_told(moves[0])}, but {why}")
    doubt = row.probability if rule == PROBABLE and not meaningful else 0
    if note := _few_uses(row, uses_for_no(doubt)):
        return Outcome(note=note)
    if meaningful:
        unlike = "read the least alike, and split off any new sense"
        return Outcome(note=f"the uses differ, but no sense came, went or moved; {unlike}")
    return Outcome(0, rule)


def uses_for_no(probability: float) -> int:
    """The uses that each period needs, for a word of this probability to count as unchanged."""
    return max(ENOUGH_USES, math.ceil(_USES_FOR_NO * probability))


def _told(move: Any) -> str:
    early, late = f"{move.share_a:.0%} in {move.period_a}", f"{move.share_b:.0%} in {move.period_b}"
    return f"sense {move.sense} has {early} and {late}"


def _few_uses(row: Any, needed: int = ENOUGH_USES) -> str | None:
    sizes = {row.period_a: row.judged_a, row.period_b: row.judged_b}
    few = " and ".join(f"{n} in {period}" for period, n in sizes.items() if n < needed)
    aside = " beside those set aside" * bool(row.judged_a + row.judged_b < row.n_a + row.n_b)
    return f"too few uses{aside} to tell: {few}; {needed} are needed" if few else None
