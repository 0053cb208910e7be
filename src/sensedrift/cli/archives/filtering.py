"""Copies of a study's files that hold only what `contents` lists."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pydantic import TypeAdapter

from sensedrift.cli.archives.contents import Fields, Listing, Rule
from sensedrift.cli.archives.numbering import WITHHELD, Numbering
from sensedrift.store.files import read_header, read_json, read_table, write_json, write_table
from sensedrift.store.tsv import read_tsv
from sensedrift.text.records import Use
from sensedrift.uses.tables import USE_SCHEMA, uses_from, uses_table

_USE = TypeAdapter(Use)


@dataclass
class Filter:
    numbering: Numbering
    gold_name: Callable[[str], str]

    def copy(self, file: Path, place: Path, listing: Listing) -> None:
        """Copy what is listed of a Parquet or a JSON file."""
        if file.suffix == ".json":
            write_json(self.value(read_json(file), listing.header), place)
            return
        table, rules = read_table(file), listing.columns
        if isinstance(rules, Rule):
            table = self._uses(table)
        else:
            columns = [self._column(table[field.name], field, rules) for field in table.schema]
            table = pa.table(columns, names=table.column_names)
        write_table(table, place, **self.value(read_header(file), listing.header))

    def table(self, file: Path, fields: Fields) -> pd.DataFrame:
        """Read a `.tsv` file's listed columns."""
        table = read_tsv(file, {}).loc[:, lambda t: t.columns.isin(fields)]
        for name, cells in table.items():
            if (rule := fields[str(name)]) is Rule.NUMBER:
                is_whole = cells.dropna().str.fullmatch(r"-?\d+").all() and cells.notna().any()
                table[name] = cells.astype("Int64" if is_whole else "float64")
            elif rule is not Rule.KEEP:
                shown = {cell: self.value(cell, rule) for cell in cells.dropna().unique()}
                table[name] = cells.map(shown).astype("str")
        return table

    def value(self, value: Any, rule: "Rule | Fields") -> Any:
        """Apply a rule to a JSON value or a cell."""
        match value, rule:
            case (None, _) | (_, Rule.KEEP | Rule.NUMBER) | ([], _):
                return value
            case list(), Rule.UNMATCHED:
                return ["the run warned of some rows in its authors' tables."]
            case [dict(), *_], Rule.USE:
                return self._uses(pa.Table.from_pylist(value, USE_SCHEMA)).to_pylist()
            case list(), Rule.USE:
                return self.numbering.uses([_USE.validate_python(value)])[0]
            case list(), _:
                return [self.value(item, rule) for item in value]
            case dict(), dict():
                return {
                    name: self.value(item, rule.get(name, Rule.NUMBER))
                    for name, item in value.items()
                    if rule.get(name) is not Rule.OMIT
                    and (name in rule or (... in rule and isinstance(item, int | float | None)))
                }
            case dict(), _:
                return {self.value(key, rule): item for key, item in value.items()}
        assert isinstance(rule, Rule)
        return self._of_text[rule](value)

    @property
    def _of_text(self) -> dict[Rule, Callable[[str], str]]:
        return {
            Rule.WORD: self.numbering.word,
            Rule.NAME: lambda name: WITHHELD,
            Rule.USE_ID: self.numbering.use_id,
            Rule.GOLD_SENSE: self.numbering.gold_sense,
            Rule.GOLD_NAME: self.gold_name,
            Rule.CONFOUNDS: self.numbering.confounds,
        }

    def _column(self, cells: pa.ChunkedArray, field: pa.Field, rules: Fields) -> Any:
        """Apply a column's rule. One that is not listed is emptied."""
        is_statistic = ... in rules and pa.types.is_primitive(field.type)
        rule = rules.get(field.name, Rule.NUMBER if is_statistic else None)
        if rule is None:
            return pa.nulls(len(cells), field.type)
        if rule in (Rule.KEEP, Rule.NUMBER):
            return cells
        return pa.array([self.value(cell, rule) for cell in cells.to_pylist()], field.type)

    def _uses(self, table: pa.Table) -> pa.Table:
        """Number a table of uses. The rows stay in their order, which the other files share."""
        uses = self.numbering.uses(uses_from(table.select(USE_SCHEMA.names)))
        by_id = sorted(range(len(uses)), key=lambda row: uses[row].id)
        return uses_table(uses).take(np.argsort(by_id))
