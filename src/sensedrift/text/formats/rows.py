"""Dated documents from the rows of a table."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.naming import digest
from sensedrift.spelling import column_key, tidy
from sensedrift.text.dates import parse_date
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.formats.cells import (
    LISTED_DATE,
    Record,
    cell,
    check_columns,
    origin_of,
    passes,
    unreadable_date,
)
from sensedrift.text.formats.entries import Entry
from sensedrift.text.formats.survey import Survey
from sensedrift.text.language.notices import without_notices
from sensedrift.text.language.text import Language, readable
from sensedrift.text.records import Date, Origin, Sentence
from sensedrift.text.sentences import Sentences, after_a_gap, collect

Rows = Iterable[tuple[int, Record]]

_NO_TEXT = "have no text"
_EXCEL_CELL = 32_767  # characters


class Table(NamedTuple):
    name: str
    records: Rows
    prefix: str = ""  # for the documents' ids
    period: str | None = None


def survey_tables(tables: Iterable[Table], source: Source) -> Survey:
    survey = Survey()
    for table in tables:
        skipped, before = Counter[str](), survey.dates.total()
        cut = 0
        for origin, text, _ in _documents(table, source, skipped):
            survey.count(origin)
            survey.see(origin.date, readable(without_notices(text, Counter())))
            cut += _is_cut(text)
        if skipped.keys() == {_NO_TEXT} and survey.dates.total() == before and not source.where:
            raise InputError(
                f'{table.name}: the column "{source.columns.text or "text"}" is empty in every '
                f"row. Fill it, or name another in {source.key}.columns.text."
            )
        survey.warnings += [
            f"{Path(table.name).name}: left out {n} rows that {why}." for why, n in skipped.items()
        ]
        if cut:
            survey.warnings.append(
                f"{Path(table.name).name}: {cut} texts have exactly {_EXCEL_CELL:,} characters, "
                "and were probably cut off by Excel. Give long texts as files of their own."
            )
    return survey


def read_tables(tables: Iterable[Table], source: Source, language: Language) -> Iterator[Sentences]:
    def sentences(table: Table) -> Iterator[Sentence]:
        for origin, text, runs_on in _documents(table, source, Counter()):
            book = without_notices(text, language.repairs[origin.date])
            read = language.sentences(book, origin)
            yield from read if runs_on else after_a_gap(read)

    return collect(sentence for table in tables for sentence in sentences(table))


def _documents(
    table: Table, source: Source, skipped: Counter[str]
) -> Iterator[tuple[Origin, str, bool]]:
    """Each row's origin and text, and whether it may go on from the last row that was read.

    `skipped` counts what is left out.
    """
    last = 0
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
        named = cell(record, columns.document, "document", "id")
        document = named or f"{date.year or 'undated'}-{digest(tidy(text))[:10]}"
        runs_on, last = bool(named) and number == last + 1, number
        yield origin_of(table.prefix + document, date, record, source), text, runs_on
    check_table([columns.text or "text"], seen, source, table.name)


def row_date(record: Record, source: Source, place: str, period: str | None = None) -> Date | None:
    """A row's date, or None to leave the row out. In a file of a known `period`, it needs none."""
    written = cell(record, source.columns.date, "year", "date", "created_utc")
    date = parse_date(written := written or record.get(LISTED_DATE, ""))
    if period:
        return (date or Date())._replace(period=period)
    if date is None and source.undated == "error":
        missing = f"there is no year or date (the columns are: {', '.join(record):.100})"
        raise unreadable_date(written, place, source, missing)
    return date or (Date() if source.undated == "keep" else None)


def rows_of(entry: Entry, sheet: Sheet, required: list[str], read: Collection[str]) -> Rows:
    """A table's rows. Its row in a catalogue fills the cells that they lack."""
    listed = entry.listed.cells
    for number, record in sheet.records(required, read):
        yield number, record | {k: v for k, v in listed.items() if not record.get(k, "").strip()}


def check_table(needed: list[str], seen: set[str], source: Source, name: str) -> None:
    """Refuse a config that names a column which neither the table nor its catalogue has."""
    chosen = source.columns
    date = chosen.date if LISTED_DATE not in seen else None
    named = filter(None, [date, chosen.document, chosen.target, *source.metadata, *source.where])
    check_columns([*needed, *named], seen, name)


def _is_cut(text: str) -> bool:
    """Whether a text has the most that Excel keeps. Saving may have changed its line ends."""
    if not _EXCEL_CELL // 2 < len(text) < 2 * _EXCEL_CELL:
        return False
    units = len(text.encode("utf-16-le")) // 2
    return _EXCEL_CELL in (len(text), units, units - text.count("\r"))
