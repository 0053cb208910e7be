"""All of a run's evaluation, as one table."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sensedrift.evaluation.change_tasks import evaluate_change
from sensedrift.evaluation.sense_task import evaluate_senses, target_agreement
from sensedrift.store.folders import Role
from sensedrift.store.frames import typed
from sensedrift.text.gold.records import Gold
from sensedrift.uses.planting import DONOR

COLUMNS = {
    **dict.fromkeys(["model", "task", "method", "gold", "scope", "metric"], "str"),
    **dict.fromkeys(["value", "ci_low", "ci_high"], "float64"),
    **dict.fromkeys(["n", "n_gold"], "Int64"),
    "note": "str",
}


class Labelled(NamedTuple):
    """A planted word, or a target whose uses have gold senses."""

    name: str
    role: str
    uses: pd.DataFrame
    senses: dict[str, pd.DataFrame]  # by model


def evaluation_table(
    scores: pd.DataFrame,
    labelled: Iterable[Labelled],
    golds: list[Gold],
    *,
    periods: list[str],
    data_name: str,
    seed: int,
) -> pd.DataFrame:
    """`data_name` names the gold senses that came with the data."""
    planted, agreements = Gold("planted"), defaultdict[str, list[dict[str, Any]]](list)
    for target in labelled:
        if target.role != Role.PLANTED:
            agreements[data_name] += target_agreement(target.uses, target.senses)
            continue
        # Without late uses there is no share, and the word counts as skipped.
        late = target.uses[target.uses["period"] == periods[-1]]
        share = (late["gold_sense"] == DONOR).mean()
        planted.graded[target.name], planted.binary[target.name] = share, np.sign(share)
        if share > 0:  # A control, like an early period, has no two senses to tell apart.
            scored = target_agreement(target.uses, target.senses)
            agreements[planted.name] += (row for row in scored if row["scope"] == "joint")

    rows: list[dict[str, Any]] = []
    for gold in [*golds, planted]:
        of_role = scores[scores["role"] == ("planted" if gold is planted else "target")]
        rows += evaluate_change(of_role, gold, gold.periods or (periods[0], periods[-1]), seed=seed)
    for gold_name, values in agreements.items():
        rows += evaluate_senses(pd.DataFrame(values), gold_name, seed=seed)

    table = typed(rows, COLUMNS)
    skipped = (table["n"] < table["n_gold"]) & table["note"].isna()
    table.loc[skipped, "note"] = "some of the gold's words have no result"
    return table.sort_values(["gold", "task", "scope", "metric", "model", "method"])
