"""Tables with a row for each document."""

from collections.abc import Iterable, Iterator

from sensedrift.config.sources import Source
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.formats.cells import columns_read
from sensedrift.text.formats.entries import Entry
from sensedrift.text.formats.rows import Table, read_tables, rows_of, survey_tables
from sensedrift.text.formats.survey import Survey
from sensedrift.text.language.text import Language
from sensedrift.text.sentences import Sentences


def survey(source: Source, entries: Iterable[Entry]) -> Survey:
    return survey_tables(_tables(source, entries), source)


def read(source: Source, entries: Iterable[Entry], language: Language) -> Iterator[Sentences]:
    return read_tables(_tables(source, entries), source, language)


def _tables(source: Source, entries: Iterable[Entry]) -> Iterator[Table]:
    for entry in entries:
        sheet = Sheet(entry.file, source.encoding, source.key)
        records = rows_of(entry, sheet, [source.columns.text or "text"], columns_read(source))
        # Each of several tables may number its rows from 1.
        prefix = "" if entry.file == source.path else f"{entry.document}/"
        yield Table(str(entry.file), records, prefix, entry.period)
