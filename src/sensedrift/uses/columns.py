"""Metadata columns that only follow the periods, as the president follows time."""

import json
from collections.abc import Iterable, Iterator

import pandas as pd

from sensedrift.spelling import fold
from sensedrift.text.dates import Periods, period_of
from sensedrift.text.records import Origin

_CONFINED = 0.8  # of the documents have a value that keeps to one period
_STEADY = 1 / 3  # of the changes of value that a random order would have


def following_periods(origins: Iterable[Origin], periods: Periods) -> Iterator[str]:
    """Name the columns that follow the periods. They shift for all words, so say nothing of one."""
    rows = [
        (column, period, origin.date.year, origin.document, fold(value))
        for origin in set(origins)
        if (period := period_of(origin.date, periods))
        for column, value in json.loads(origin.metadata).items()
        if value
    ]
    table = pd.DataFrame(rows, columns=["column", "period", "year", "document", "value"])
    table["document"] = pd.util.hash_array(table["document"].to_numpy(object))  # A name can tell.
    for column, group in table.sort_values(list(table)).groupby("column"):
        values = group["value"]
        confined = (group.groupby("value")["period"].transform("nunique") == 1).mean()
        by_chance = (1 - (values.value_counts(normalize=True) ** 2).sum()) * len(values)
        if confined >= _CONFINED or (values != values.shift())[1:].sum() < _STEADY * by_chance:
            yield str(column)
