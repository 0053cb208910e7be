"""The vocabulary in order of how differently each word is used."""

import pandas as pd

from sensedrift.errors import InputError

SIGNALS = ["sense_shift", "misfit"]

_COLUMNS = ["word", "shift", "uses", "percentile", *SIGNALS, "context_shift", "read"]
_WEIGHTS = [0.25, 1]  # The first has by far the longer tail, and would fill the top alone.
_DEVIATION = 1.4826  # times the median absolute deviation, in a normal distribution


def ranked(words: pd.DataFrame) -> pd.DataFrame:
    """Rank the words by the `SIGNALS` if they were read, or else by their `context_shift`.

    A word's `shift` is its greater signal, since a change of one kind need not show in the other.
    """
    table = words.reindex(columns=_COLUMNS)
    if SIGNALS[0] in words:
        above = words[SIGNALS] - words[SIGNALS].median()
        scores = above / (_DEVIATION * above.abs().median() + 1e-9)
        table["shift"] = (scores * _WEIGHTS).max(axis="columns")
    else:
        table["shift"], table["read"] = table["context_shift"], 0
    if not (scored := table["shift"].count()):
        raise InputError(
            "discovery: no word has enough different sentences, from two documents or more, both "
            "before and after some time. Add texts, or lower discovery.min_uses."
        )
    table["percentile"] = 100 * (table["shift"].rank(method="min") - 1) / scored
    order = ["shift", "context_shift", "word"]
    return table.sort_values(order, ascending=[False, False, True], ignore_index=True)
