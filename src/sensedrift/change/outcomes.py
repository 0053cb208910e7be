"""One comparison's verdict: yes by an event, no where one is ruled out, and else undecided."""

import math
from typing import Any, NamedTuple

import pandas as pd

from sensedrift.change.confounds import ENOUGH_USES
from sensedrift.change.events import BY_USER
from sensedrift.change.moves import LARGE, in_words
from sensedrift.change.settings import LIKELY, Rule
from sensedrift.senses.documents import TOO_MANY_WORDS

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
    rule, meaningful = _third_condition(row, moves, how)
    passed = [move for move in moves if move.q < how.fdr]
    # One table does not mix a strict verdict with a lax one.
    is_lax = rule == "significant" and others_compared
    if passed and meaningful and not is_lax:
        return Outcome(1, rule)
    if any(move.q < how.fdr for move in users):
        return Outcome(1, BY_USER)
    if moves and is_lax:
        return Outcome(note=FEW_PEERS)
    # Without a probability, the model's senses are mostly topics.
    of_topics = rule == UNUSUAL and not meaningful
    if moves := users if of_topics or rule == BY_USER else moves:
        return Outcome(note=_unsettled(row, moves, how))
    doubt = row.probability if rule == PROBABLE and not meaningful else 0
    if note := _few_uses(row, uses_for_no(doubt)):
        return Outcome(note=note)
    if pd.notna(row.uncompared) and not of_topics:
        return Outcome(note=f"{row.uncompared}, which are not compared; study just those periods")
    if rule == BY_USER and row.reach >= LARGE:
        shift = f"a shift of {100 * row.reach:.0f} points"
        return Outcome(note=f"{shift} is not ruled out; uses from more documents would settle it")
    if meaningful:
        unlike = "read the least alike, and split off any new sense"
        return Outcome(note=f"the uses differ, but no sense came, went or moved; {unlike}")
    return Outcome(0, rule)


def _third_condition(row: Any, moves: list[Any], how: Rule) -> tuple[str, bool]:
    """Give the row's rule, and whether that takes a move of the model's senses for an event."""
    if row.by_user:
        return BY_USER, False
    if how.verdict == "probability":
        return PROBABLE, row.probability >= LIKELY
    if pd.notna(row.threshold):
        return UNUSUAL, row.score > row.threshold
    return "significant", bool(moves)


def _unsettled(row: Any, moves: list[Any], how: Rule) -> str:
    """Say why a move is no event."""
    if passed := [move for move in moves if move.q < how.fdr]:
        topic = "it may be only a topic; read it, and name it or merge it with another"
        return f"{_told(passed[0])}, but {topic}"
    chance = "chance is not ruled out; uses from more documents would settle it"
    why = f"there are {TOO_MANY_WORDS}" if row.held_back else chance
    return _few_uses(row) or f"{_told(moves[0])}, but {why}"


def uses_for_no(probability: float) -> int:
    """The uses that each period needs, for a word of this probability to count as unchanged."""
    return max(ENOUGH_USES, math.ceil(_USES_FOR_NO * probability))


def _told(move: Any) -> str:
    return in_words(move.sense, {move.period_a: move.share_a, move.period_b: move.share_b})


def _few_uses(row: Any, needed: int = ENOUGH_USES) -> str | None:
    sizes = {row.period_a: row.judged_a, row.period_b: row.judged_b}
    few = " and ".join(f"{n} in {period}" for period, n in sizes.items() if n < needed)
    if not few:
        return None
    aside = ", without those that are set aside" * bool(
        row.judged_a + row.judged_b < row.n_a + row.n_b
    )
    return f"too few uses to tell: {few}{aside}; {needed} in each would settle it"
