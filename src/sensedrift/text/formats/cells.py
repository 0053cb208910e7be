"""The cells that describe a document, in a table's row, a catalogue or the document's own file."""

import json
from collections.abc import Collection

from sensedrift.config.sources import Source
from sensedrift.errors import InputError, suggestion
from sensedrift.spelling import column_key, fold, tidy
from sensedrift.text.records import Date, Origin

Record = dict[str, str]  # by `column_key`

LISTED_DATE = "date in the catalogue"
# The usual names of a catalogue's columns and of a file's attributes, the best first.
DATES = (
    *("publication year", "publication date", "pubyear", "pubdate", "erscheinungsjahr"),
    *("erschienen", "year", "jahr", "année", "año", "anno", "år", "rok", "год"),
    *("date", "datum", "datefrom"),
)
AUTHORS = (
    *("author", "authors", "author name", "creator", "dc.creator", "dc:creator", "writer"),
    *("autor", "autorin", "verfasser", "auteur", "autore", "forfatter", "автор"),
)
TITLES = ("title", "dc.title", "dc:title", "titel", "titre", "título", "titolo", "название")


def cell(record: Record, chosen: str | None, *usual: str) -> str:
    """The cell in the column that the user chose, or else the first filled usual one."""
    names = [chosen] if chosen else usual
    return next(filter(None, (tidy(record.get(column_key(name), "")) for name in names)), "")


def passes(record: Record, source: Source) -> bool:
    return all(
        fold(cell(record, column)) in map(fold, values) for column, values in source.where.items()
    )


def origin_of(document: str, date: Date, record: Record, source: Source) -> Origin:
    """A document's origin, in which its group takes the place of a period."""
    if source.groups:
        date = date._replace(period=cell(record, source.groups) or None)
    metadata = {name: cell(record, name) for name in source.metadata}
    return Origin(document, date, json.dumps(metadata))


def unreadable_date(written: str, place: str, source: Source, missing: str = "") -> InputError:
    problem = f'cannot read the date "{written:.40}"' if written else missing
    return InputError(
        f"{place}: {problem}. Use a four-digit year, one BC such as -63, a date with one, or a "
        f"range such as 1860-1899. Or name another column in {source.key}.columns.date, or "
        f'set "{source.key}.undated: skip".'
    )


def columns_named(source: Source) -> list[str]:
    return [*filter(None, source.columns.model_dump().values()), *source.metadata, *source.where]


def columns_read(source: Source) -> set[str]:
    return set(map(column_key, ["year", "date", "document", *columns_named(source)]))


def check_columns(needed: list[str], seen: Collection[str], name: str) -> None:
    """Refuse a config that names a column which the data does not have."""
    for column in needed:
        if seen and column_key(column) not in seen:
            hint = suggestion(column, sorted(seen))
            raise InputError(f'{name}: no column is called "{column}". {hint}')
