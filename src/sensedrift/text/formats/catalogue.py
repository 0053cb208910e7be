"""A table about a corpus's files, with their dates, authors, titles and other columns."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from sensedrift.config.formats import FORMATS
from sensedrift.config.sources import Source
from sensedrift.errors import InputError, suggestion
from sensedrift.spelling import column_key
from sensedrift.text.dates import parse_date
from sensedrift.text.files.opening import File, content_suffix
from sensedrift.text.formats.catalogue_tables import Table, catalogue_tables
from sensedrift.text.formats.cells import (
    AUTHORS,
    DATES,
    LISTED_DATE,
    TITLES,
    Record,
    cell,
    unreadable_date,
)
from sensedrift.text.formats.file_names import FileNames
from sensedrift.text.formats.members import Member

LIKELY_DATE = "likely date"  # from a column of another name. It counts only if nothing else does.

_UNKNOWN = re.compile(r"(?i)|n/?a|#n/a|nan|null|none|unknown|undated|n\. ?d\.?|o\. ?j\.?|[-–—?]+")
_OF_DATES = re.compile(r"year|date\b|jahr|datum")
_OTHER_DATES = re.compile(
    "birth|born|death|died|life|author|geb|tod|sterb|autor|digit|scan|load|add|access|modif|update"
    "|crawl"
)


@dataclass
class Catalogue:
    tables: dict[str, Path] = field(default_factory=dict)  # by place, its file on disk
    columns: set[str] = field(default_factory=set)
    cells: dict[str, Record] = field(default_factory=dict)  # that are read, by member's key
    undated: dict[str, str] = field(default_factory=dict)  # why it gives no date, likewise


def read_catalogue(source: Source, members: list[Member], warnings: list[str]) -> Catalogue:
    """Read the tables that the config names, or else those called `metadata` that name files."""
    catalogue, places = Catalogue(), dict[str, str]()
    has_inner = False
    for table in catalogue_tables(source, members):
        if table.is_inside or source.catalogue or not has_inner:
            _add(catalogue, table, source, places, warnings)
            has_inner |= table.is_inside and bool(catalogue.tables)
    lacking = [m for m in members if m.key in catalogue.undated and m.key not in catalogue.cells]
    if lacking and catalogue.tables:
        warnings.append(
            f"{source.key}: {len(lacking)} files have no row in the catalogue, such as "
            f"{lacking[0].name}."
        )
    return catalogue


def _add(
    catalogue: Catalogue, table: Table, source: Source, places: dict[str, str], warnings: list[str]
) -> None:
    """Enter a table's rows. `places` has the row that each file has so far."""
    name, key, members = table.file.name, source.key, table.members
    records = table.records(source)
    columns = list(dict.fromkeys(column for _, record in records for column in record))
    names = FileNames([f"{source.roots[m.period].name}/{m.name}" for m in members])
    candidates = _file_columns(columns, source, table.file)
    cells_in = {c: [record.get(c, "") for _, record in records] for c in candidates}
    if len(best := names.best(cells_in)) > 1:
        raise InputError(
            f'{table.file}: the columns "{best[0].column}" and "{best[1].column}" both seem to '
            f"name the files. Name the right one in {key}.columns.file."
        )
    if not best:
        unused = f"no column of {name} has the names of the files"
        unused += f", such as {members[0].name}" if members else ""
        if source.catalogue:
            raise InputError(f"{key}.catalogue: {unused}. Add one, with a header.")
        if not (table.is_inside and content_suffix(table.file) in FORMATS[source.format].suffixes):
            warnings.append(f"{key}: {unused}, so it is not used.")
            catalogue.undated = {m.key: f"And {unused}." for m in members} | catalogue.undated
        return

    ((column, found, by_folder),) = best
    catalogue.tables[str(table.file)] = table.on_disk
    catalogue.columns.update(columns, ("author", "title"))
    catalogue.undated |= {
        m.key: f"It has no row in {name}." for m in members if m.key not in places
    }
    strays, read = [], _Columns(columns, source)
    for (number, record), files in zip(records, found, strict=True):
        place, named = f"{table.file}, row {number}", [members[n] for n in sorted(files)]
        if len(named) > 1 and not by_folder:
            raise InputError(
                f'{place}: "{record[column]}" can be {named[0].key.lstrip("/")} or '
                f"{named[1].key.lstrip('/')}. Write its folder and ending too."
            )
        strays += [f'row {number}, "{record.get(column, ""):.60}"'] * (not named)
        for member in named:
            cells = read.cells(record, member, place)
            if catalogue.cells.setdefault(member.key, cells) != cells:
                raise InputError(
                    f"{place}: {member.name} is also in {places[member.key]}. Keep one."
                )
            places[member.key] = place
            catalogue.undated[member.key] = (
                f"Its row in {name} gives none. If a column has it, name it in {key}.columns.date."
            )
    if strays:
        warnings.append(
            f"{name}: {len(strays)} rows name no file that is read, such as {strays[0]}."
        )


def _file_columns(columns: list[str], source: Source, file: File) -> list[str]:
    """The columns that may name the files."""
    if not (chosen := source.columns.file):
        return [column for column in columns if not _OF_DATES.search(column)]
    if column_key(chosen) not in columns:
        raise InputError(f'{file}: no column is called "{chosen}". {suggestion(chosen, columns)}')
    return [column_key(chosen)]


class _Columns:
    """Picks the cells that are read, so that an edit of any other recomputes nothing."""

    def __init__(self, columns: Collection[str], source: Source) -> None:
        self._source, chosen = source, source.columns
        self._asked = [
            c for c in map(column_key, [*source.metadata, *source.where]) if c in columns
        ]
        self._dates = [chosen.date] if chosen.date else DATES
        likely = [c for c in columns if _OF_DATES.search(c) and not _OTHER_DATES.search(c)]
        self._likely = likely if len(likely) == 1 and not chosen.date else []

    def cells(self, record: Record, member: Member, place: str) -> Record:
        chosen = self._source.columns
        author = next(_known(record, [chosen.author] if chosen.author else AUTHORS), "")
        title = next(_known(record, [chosen.title] if chosen.title else TITLES), "")
        date = next(_known(record, self._dates), "")
        if date and not parse_date(date) and self._source.undated == "error" and not member.period:
            raise unreadable_date(date, place, self._source)
        cells = {column: cell(record, column) for column in self._asked}
        cells |= {"author": author, "title": title or member.file.name * bool(author)}
        cells |= {LISTED_DATE: date, LIKELY_DATE: next(_known(record, self._likely), "")}
        return {column: value for column, value in cells.items() if value}


def _known(record: Record, columns: Collection[str]) -> Iterator[str]:
    cells = (cell(record, column) for column in columns)
    return (value for value in cells if not _UNKNOWN.fullmatch(value))
