"""A table with a row for each document."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sensedrift.config.sources import Source
from sensedrift.corpora.documents import Records, documents, survey_rows
from sensedrift.corpora.language import Language
from sensedrift.corpora.records import Survey
from sensedrift.corpora.sentences import Sentences, collect
from sensedrift.corpora.sheets import Sheet
from sensedrift.errors import InputError


def files(source: Source) -> list[Path]:
    if not source.location.is_file():
        raise InputError(f"{source.location} is a folder, but the format table reads one file.")
    return [source.location]


def survey(source: Source) -> Survey:
    return survey_rows({str(file): _records(source, file) for file in files(source)}, source)


def read(source: Source, files: list[Path], language: Language) -> Iterator[Sentences]:
    (file,) = files
    rows = documents(_records(source, file), source, str(file), Counter())
    return collect(
        sentence for origin, text in rows for sentence in language.sentences(text, origin)
    )


def _records(source: Source, file: Path) -> Records:
    return Sheet(file, source.encoding, source.key).records([source.columns.text or "text"])
