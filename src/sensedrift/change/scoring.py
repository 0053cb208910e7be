"""A target's scores under one model."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from sensedrift.change.binary import BY_SENSES, gained_or_lost
from sensedrift.change.chance import scores_of
from sensedrift.change.evidence import Evidence
from sensedrift.change.measures import MEASURES, jsd
from sensedrift.change.settings import Measuring
from sensedrift.models.vectors import present
from sensedrift.senses.documents import dealt_for_chance
from sensedrift.store.folders import Role
from sensedrift.text.dates import period_pairs
from sensedrift.uses.balance import told_left_out

_PAIR = "period_a", "period_b", "n_a", "n_b"


def score_target(word: Evidence, senses: pd.DataFrame, how: Measuring) -> Iterator[dict[str, Any]]:
    """Give a row for each period pair and measure. `senses` has a column for each clustering.

    The periods around the word's own gaps make a pair too.
    """
    has, vectors = present(word.compared), word.compared.astype(np.float64)
    rows = {period: word.in_period(period) & has for period in how.periods}
    documents, matches = dealt_for_chance(word.uses, word.text), word.text.matches
    known = [period for period in how.periods if rows[period].sum() >= how.min_uses]
    for pair in dict.fromkeys([*period_pairs(how.periods), *period_pairs(known), *how.pairs]):
        early, late = (rows[period] for period in pair)
        sizes = {period: int(rows[period].sum()) for period in pair}
        row: dict[str, Any] = dict(zip(_PAIR, [*pair, *sizes.values()], strict=True))
        row["frequency"] = frequency = min(matches.get(period, 0) for period in pair)
        row["note"] = "; ".join(_notes(word, sizes, frequency, how.min_uses)) or None
        scarce, both = not set(pair) <= set(known), early | late
        dealt = late[both], documents[both]
        for name in [*MEASURES, *how.added]:
            scores = {}
            if not scarce:
                scores = scores_of(name, vectors[both], *dealt, with_chance=name == how.ranked)
            yield row | {"measure": name} | scores
        for name in (c for c in senses if c != "use_id" and not c.endswith("_per_period")):
            row["measure"] = f"jsd_{name}"
            if scarce:
                yield dict(row)
            else:
                a, b = (senses[name][side].to_numpy(int) for side in (early, late))
                verdict = {"changed": gained_or_lost(a, b, how.sense_limits), "rule": BY_SENSES}
                distances = dict.fromkeys(["score", "raw"], jsd(a, b))
                yield row | distances | verdict


def _notes(word: Evidence, sizes: dict[str, int], frequency: int, min_uses: int) -> Iterator[str]:
    """Say which uses two periods lack, given how many they have."""
    if scarce := [f"{n} in {period}" for period, n in sizes.items() if n < min_uses]:
        whose = " of the host or the donor" * (word.name.role == Role.PLANTED)
        yield f"too few uses{whose}: {' and '.join(scarce)}; {min_uses} are needed"
        if word.text.balance and frequency >= min_uses:
            yield f"too few of them have a {word.text.balance} in common"
    if lost := told_left_out(word.text.left_out, sizes, word.text.balance):
        yield lost
    lacking = np.logical_or(*map(word.in_period, sizes)) & ~present(word.compared)
    if missing := (lacking & ~word.excluded).sum():
        yield f"{missing} uses have no vector: {word.why_missing}"
    if taken_out := (lacking & word.excluded).sum():
        yield f"excluded uses: {taken_out}"
