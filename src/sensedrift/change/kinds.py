"""What kind of change a word shows, in a few words."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from sensedrift.change.binary import absent_and_established
from sensedrift.change.confounds import ARTEFACTS
from sensedrift.change.timeline import Timeline

ARTEFACT = "likely artefact"
_MOVED = 0.2  # of the uses, from some senses to others


def with_kinds(
    ranked: pd.DataFrame, counts: dict[str, np.ndarray], timeline: Timeline
) -> pd.DataFrame:
    """`counts` are each target's uses by period and sense."""
    rows = ranked.to_dict("records")
    kinds = [", ".join(_kinds(row, counts[row["target"]], timeline)) or None for row in rows]
    return ranked.assign(kind=pd.Series(kinds, ranked.index, "str"))


def _kinds(row: dict[Any, Any], counts: np.ndarray, timeline: Timeline) -> Iterator[str]:
    """A word that has not changed has none, unless an artefact explains its score."""
    warnings = row["warnings"].split("; ") if pd.notna(row["warnings"]) else []
    causes = [
        cause for start, cause in ARTEFACTS.items() if any(w.startswith(start) for w in warnings)
    ]
    if causes:
        yield f"{ARTEFACT} ({causes[0]})"
    elif pd.notna(row["changed"]) and row["changed"]:
        pair = counts[[timeline.periods.index(row[key]) for key in ("period_a", "period_b")]]
        absent, established = absent_and_established(pair, timeline.sense_limits)
        gained, lost = (absent & established[::-1]).any(axis=1)
        early, late = pair / pair.sum(axis=1, keepdims=True).clip(1)
        moved = abs(early - late).sum() / 2 >= _MOVED
        if timeline.grouped:
            other = "other shares" if moved else "other contexts"
            yield "sense of one group" if gained or lost else other
        elif gained or lost:
            yield from ["new sense"] * int(gained) + ["lost sense"] * int(lost)
        elif moved:
            yield "shift in shares"
        elif pd.notna(row["p"]):  # Or else the model may have no senses.
            yield "new contexts"
