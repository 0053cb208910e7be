"""A word's uses and senses as rows, and as data frames with the user's own columns."""

import json
from collections.abc import Iterable, Iterator, Sequence
from html import escape

import pandas as pd

from sensedrift.senses.profile import Profile, Row
from sensedrift.senses.stored import Counted
from sensedrift.spelling import column_key
from sensedrift.store.frames import typed
from sensedrift.store.upgrades import with_later_use_columns
from sensedrift.uses.tables import Uses

_STORED = ["use_id", "period", "year", "document", "text", "start", "end", "metadata"]
_LATER = ["citation", "before", "after"]
_COLUMNS = dict.fromkeys([*_STORED, "sense", "sense_name", "source", "subsense"], "str")
_COLUMNS |= {"year": "Int64", "start": "int32", "end": "int32", "sense": "Int64", "sampled": "bool"}
_COLUMNS |= dict.fromkeys(_LATER, "str")


def use_rows(word: Profile) -> Iterator[Row]:
    """Yield a row for each use: the sample, and then those that were picked by hand."""
    names = word.names
    for use, row, sense, subsense, labelled, _ in word.all_uses:
        note = "the use has no vector" if sense is None else None
        yield word.name._asdict() | {
            "use_id": use.id,
            "document": use.origin.document,
            "period": use.period,
            "year": use.origin.date.year,
            "sense": sense,
            "sense_name": None if sense is None else names.get(sense),
            "source": "user" if labelled else "model",
            "subsense": subsense,
            "note": "picked by hand, and not in the tested sample" if row is None else note,
            "sampled": row is not None,
            "metadata": use.origin.metadata,
            **use.token._asdict(),
            "citation": use.origin.citation,
            "before": use.before,
            "after": use.after,
        }


def uses(word: Profile, metadata: Sequence[str]) -> pd.DataFrame:
    return _as_shown(typed(use_rows(word), _COLUMNS), word, metadata)


def occurrences(
    word: Profile, blocks: list[Uses], counted: Counted, metadata: Sequence[str]
) -> pd.DataFrame:
    shown = typed(use_rows(word), _COLUMNS).set_index("use_id")
    stored = [*_STORED, *_LATER]
    frames = [with_later_use_columns(block.table()).select(stored).to_pandas() for block in blocks]
    rows = pd.concat(frames or [shown[:0].reset_index()[stored]], ignore_index=True)
    rows = rows.join(counted.table().to_pandas())
    rows = rows[~rows["use_id"].isin(word.excluded)].reset_index(drop=True)
    rows = rows.join(shown[["source", "subsense", "sampled"]], on="use_id")
    rows["sense"] = rows["sense"].where(rows["sense"] >= 0)
    rows["sense_name"] = rows["sense"].map(word.names)
    columns = _COLUMNS | {"confidence": "float64"}
    rows = rows.fillna({"source": "model", "sampled": False})[list(columns)].astype(columns)
    return _as_shown(rows, word, metadata)


def senses(word: Profile) -> pd.DataFrame:
    types = dict.fromkeys(["sense", "sense_name", "uses"], "Int64") | {"sense_name": "str"}
    types |= dict.fromkeys(
        ["near_words", "context_words", "guessed_definition", "typical_use"], "str"
    )
    table = typed(word.name_rows(), types).assign(sense_name=lambda t: t["sense"].map(word.names))
    for period, column in headers(list(word.matches), types).items():
        counts = [dict(sense["periods"]).get(period, 0) for sense in word.senses]
        table.insert(table.shape[1] - 4, column, counts)
    return table.astype(types)


def as_html(target: str, senses: pd.DataFrame) -> str:
    """Render the senses as a table. Its classes keep Jupyter from reading `$…$` as a formula."""
    table = senses.to_html(index=False, na_rep="")
    return f'<div class="tex2jax_ignore mathjax_ignore"><b>{escape(target)}</b>{table}</div>'


def headers(names: Sequence[str], ours: Iterable[str]) -> dict[str, str]:
    """Head the user's columns, so that none takes the place of one of ours."""
    taken = set(map(column_key, ours))
    return {name: f"data_{name}" if column_key(name) in taken else name for name in names}


def _as_shown(rows: pd.DataFrame, word: Profile, names: Sequence[str]) -> pd.DataFrame:
    """Give the metadata their columns. In a shuffled text, a sentence's neighbours say nothing."""
    rows.loc[rows["period"].isin(word.shuffled), ["before", "after"]] = ""
    values = list(map(json.loads, rows.pop("metadata")))
    for name, header in headers(names, rows).items():
        rows[header] = pd.Series([of_use[name] for of_use in values], rows.index, "str")
    return rows
