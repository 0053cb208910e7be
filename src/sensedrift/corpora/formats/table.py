"""Tables with a row for each document."""

from collections.abc import Iterable, Iterator

from sensedrift.config.sources import Source
from sensedrift.corpora.documents import Table, columns_read, read_tables, survey_tables
from sensedrift.corpora.entries import Entry
from sensedrift.corpora.language import Language
from sensedrift.corpora.records import Survey
from sensedrift.corpora.sentences import Sentences
from sensedrift.corpora.sheets import Sheet


def survey(source: Source, entries: Iterable[Entry]) -> Survey:
    return survey_tables(_tables(source, entries), source)


def read(source: Source, entries: Iterable[Entry], language: Language) -> Iterator[Sentences]:
    return read_tables(_tables(source, entries), source, language)


def _tables(source: Source, entries: Iterable[Entry]) -> Iterator[Table]:
    for entry in entries:
        records = Sheet(entry.file, source.encoding, source.key).records(
            [source.columns.text or "text"], columns_read(source)
        )
        # Each of several tables may number its rows from 1.
        prefix = "" if entry.file == source.path else f"{entry.document}/"
        yield Table(str(entry.file), records, prefix, entry.period)
