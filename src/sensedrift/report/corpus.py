"""How much text each period has, and in what condition."""

from collections import Counter
from collections.abc import Iterable

import pandas as pd

from sensedrift.config.periods import period_name
from sensedrift.text.dates import Periods


def period_table(
    periods: Periods, documents: dict[str, int], condition: pd.DataFrame | None
) -> pd.DataFrame:
    """Tabulate the periods' sizes. Ready-made uses have no `condition`, and count as uses."""
    years = [
        "–".join(map(str, span)) if span and name != period_name(*span) else None
        for name, span in periods.items()
    ]
    table = pd.DataFrame({"period": list(periods), "years": years})
    table = table.dropna(axis=1, how="all").fillna("")
    table["uses" if condition is None else "documents"] = [documents[name] for name in periods]
    return table if condition is None else table.assign(tokens=condition["tokens"].to_numpy())


def condition_table(condition: pd.DataFrame, passed_over: Iterable[dict[str, int]]) -> pd.DataFrame:
    """A row for each trait or repair, and a column for each period."""
    copies = sum(map(Counter, passed_over), Counter[str]())
    table = condition.set_index("period").drop(columns="tokens").dropna(axis=1, how="all")
    if copies:
        table["near copies passed over in the samples"] = [copies[name] for name in table.index]
    cells = table.astype(object).map(lambda value: f"{value:,}" if pd.notna(value) else "")
    return cells.T.reset_index(names="the text has", allow_duplicates=True)
