"""A target's scores under one model."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sensedrift.change.binary import BY_SENSES, gained_or_lost
from sensedrift.change.chance import scores_of
from sensedrift.change.documents import Documents
from sensedrift.change.measures import MEASURES, jsd
from sensedrift.change.probability import Flags, probability
from sensedrift.models.vectors import Vectors, present
from sensedrift.text.dates import period_pairs


def score_target(
    use_periods: list[str],
    vectors: Vectors,
    senses: pd.DataFrame,
    *,
    periods: list[str],
    min_uses: int,
    documents: Documents | None = None,
    matches: dict[str, int] | None = None,
    sense_limits: Sequence[int] | None = None,
    why_missing: str = "",
    excluded: Flags | None = None,
    balance: str | None = None,
    planted: bool = False,
    added: Iterable[str] = (),
    ranked: str | None = None,
    more_pairs: Iterable[tuple[str, str]] = (),
    own: Vectors | None = None,
    size: str | None = None,
) -> Iterator[dict[str, Any]]:
    """A row for each period pair and measure. `senses` is the target's table of senses.

    `matches` are its uses in each period before they were sampled. `added` are the plugins'
    measures to take as well. The `ranked` measure also gets its score by chance. That deals the
    `documents`, or else single uses. The periods around the target's own gaps make a pair too.
    Its row has the probability too, given the model's `size` and the word's `own` vectors.
    """
    has, vectors = present(vectors), vectors.astype(np.float64)
    found = {period: np.array([p == period for p in use_periods], bool) for period in periods}
    documents = np.arange(len(vectors)) if documents is None else documents
    excluded = np.zeros(len(vectors), bool) if excluded is None else excluded
    whose = " of the host or the donor" if planted else ""
    known = [period for period in periods if (found[period] & has).sum() >= min_uses]
    for pair in dict.fromkeys([*period_pairs(periods), *period_pairs(known), *more_pairs]):
        early, late = (found[period] & has for period in pair)
        row = {"period_a": pair[0], "period_b": pair[1], "n_a": early.sum(), "n_b": late.sum()}
        row["frequency"] = frequency = matches and min(matches[period] for period in pair)
        scarce = [
            f"{n} in {period}"
            for period, n in zip(pair, (early.sum(), late.sum()), strict=True)
            if period not in known
        ]
        notes = (
            [f"too few uses{whose}: {' and '.join(scarce)}; {min_uses} are needed"]
            if scarce
            else []
        )
        if scarce and balance and (frequency or 0) >= min_uses:
            notes.append(f"too few of them have a {balance} in common")
        lacking = (found[pair[0]] | found[pair[1]]) & ~has
        if missing := (lacking & ~excluded).sum():
            notes.append(f"{missing} uses have no vector: {why_missing}")
        if taken_out := (lacking & excluded).sum():
            notes.append(f"excluded uses: {taken_out}")
        row["note"] = "; ".join(notes) or None
        sample = vectors[both := early | late], late[both], documents[both]
        extras = {}
        if ranked and size and own is not None and not scarce:
            likely = probability(vectors[both], own[both], late[both], documents[both], size)
            extras[ranked] = {"probability": likely}
        for name in [*MEASURES, *added]:
            scores = {} if scarce else scores_of(name, *sample, with_chance=name == ranked)
            yield row | {"measure": name} | scores | extras.get(name, {})
        for name in (c for c in senses if c != "use_id" and not c.endswith("_per_period")):
            row["measure"], labels = f"jsd_{name}", senses[name]
            if scarce:
                yield dict(row)
            else:
                a, b = labels[early].to_numpy(int), labels[late].to_numpy(int)
                yield row | {
                    **dict.fromkeys(["score", "raw"], jsd(a, b)),
                    "changed": gained_or_lost(a, b, sense_limits),
                    "rule": BY_SENSES,
                    **extras.get(row["measure"], {}),
                }
