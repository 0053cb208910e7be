"""Dated documents from the rows of a table."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sensedrift.config.sources import Source
from sensedrift.errors import InputError, suggestion
from sensedrift.naming import digest
from sensedrift.spelling import column_key, fold, tidy
from sensedrift.text.dates import parse_date
from sensedrift.text.formats.survey import Survey
from sensedrift.text.language.markup import without_markup
from sensedrift.text.language.text import Language
from sensedrift.text.records import Date, Origin
from sensedrift.text.sentences import Sentences, collect

_NO_TEXT = "have no text"


class Table(NamedTuple):
    name: str
    records: Iterable[tuple[int, dict[str, str]]]
    prefix: str = ""  # for the documents' ids
    period: str | None = None


def survey_tables(tables: Iterable[Table], source: Source) -> Survey:
    survey = Survey()
    for table in tables:
        skipped, before = Counter[str](), survey.dates.total()
        for origin, text in _documents(table, source, skipped):
            survey.dates[origin.date] += 1
            survey.see(origin.date, without_markup(text, Counter()))
        if skipped.keys() == {_NO_TEXT} and survey.dates.total() == before and not source.where:
            raise InputError(
                f'{table.name}: the column "{source.columns.text or "text"}" is empty in every '
                f"row. Fill it, or name another in {source.key}.columns.text."
            )
        survey.warnings += [
            f"{Path(table.name).name}: left out {n} rows that {why}." for why, n in skipped.items()
        ]
    return survey


def read_tables(tables: Iterable[Table], source: Source, language: Language) -> Iterator[Sentences]:
    return collect(
        sentence
        for table in tables
        for origin, text in _documents(table, source, Counter())
        for sentence in language.sentences(text, origin)
    )


def _documents(table: Table, source: Source, skipped: Counter[str]) -> Iterator[tuple[Origin, str]]:
    """Each row's origin and text. `skipped` counts what is left out."""
    columns, seen = source.columns, set[str]()
    for number, record in table.records:
        seen.update(record)
        text = record.get(column_key(columns.text or "text"), "")
        if not passes(record, source):
            continue
        if not text.strip():
            skipped[_NO_TEXT] += 1
            continue
        date = row_date(record, source, f"{table.name}, row {number}", table.period)
        if date is None:
            skipped["have no usable date"] += 1
            continue
        # An id made from the content stays the same when the rows are sorted anew.
        document = cell(record, columns.document, "document", "id") or "-".join(
            [str(date.year or "undated"), digest(tidy(text))[:10]]
        )
        yield row_origin(table.prefix + document, date, record, source), text
    check_columns([columns.text or "text"], seen, source, table.name)


def cell(record: dict[str, str], chosen: str | None, *usual: str) -> str:
    """The cell in the column that the user chose, or else the first filled usual one."""
    names = [chosen] if chosen else usual
    return next(filter(None, (tidy(record.get(column_key(name), "")) for name in names)), "")


def passes(record: dict[str, str], source: Source) -> bool:
    return all(
        fold(cell(record, column)) in map(fold, values) for column, values in source.where.items()
    )


def row_origin(document: str, date: Date, record: dict[str, str], source: Source) -> Origin:
    """A row's origin, in which its group takes the place of a period."""
    if source.groups:
        date = date._replace(period=cell(record, source.groups) or None)
    metadata = {name: cell(record, name) for name in source.metadata}
    return Origin(document, date, json.dumps(metadata))


def row_date(
    record: dict[str, str], source: Source, place: str, period: str | None = None
) -> Date | None:
    """A row's date, or None to leave the row out. In a file of a known `period`, it needs none."""
    written = cell(record, source.columns.date, "year", "date", "created_utc")
    date = parse_date(written)
    if period:
        return (date or Date())._replace(period=period)
    if date is None and source.undated == "error":
        missing = f"there is no year or date (the columns are: {', '.join(record):.100})"
        problem = f'cannot read the date "{written:.40}"' if written else missing
        raise InputError(
            f"{place}: {problem}. Use a four-digit year, one BC such as -63, a date with one, or a "
            f"range such as 1860-1899. Or name another column in {source.key}.columns.date, or "
            f'set "{source.key}.undated: skip".'
        )
    return date or (Date() if source.undated == "keep" else None)


def columns_read(source: Source) -> set[str]:
    chosen = filter(None, source.columns.model_dump().values())
    columns = ["year", "date", "document", *chosen, *source.metadata, *source.where]
    return set(map(column_key, columns))


def check_columns(needed: list[str], seen: set[str], source: Source, name: str) -> None:
    """Refuse a config that names a column which the table does not have."""
    chosen = filter(None, source.columns.model_dump().values())
    for column in [*needed, *chosen, *source.metadata, *source.where]:
        if seen and column_key(column) not in seen:
            hint = suggestion(column, sorted(seen))
            raise InputError(f'{name}: no column is called "{column}". {hint}')
