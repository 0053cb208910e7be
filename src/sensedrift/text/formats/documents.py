"""A document in a file: its date, its columns and its citation, wherever each comes from."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from sensedrift.config.formats import FORMATS, TABLES
from sensedrift.config.sources import Source
from sensedrift.errors import InputError
from sensedrift.text.dates import parse_date
from sensedrift.text.files.opening import content_suffix
from sensedrift.text.formats.catalogue import LIKELY_DATE
from sensedrift.text.formats.cells import LISTED_DATE, Record, cell, origin_of, passes
from sensedrift.text.formats.entries import Entry
from sensedrift.text.formats.survey import Survey
from sensedrift.text.records import Date, Origin


class Document(NamedTuple):
    """A catalogue overrules what a file says of itself, but not what one of its parts says."""

    entry: Entry
    cells: Record = {}  # that its file gives
    stated: Date | None = None  # in its file
    name: str = ""  # by default the file's
    is_part: bool = False

    @property
    def record(self) -> Record:
        folder = {"folder": self.entry.document.rpartition("/")[0]}
        listed, filled = self.entry.listed.cells, {k: v for k, v in self.cells.items() if v}
        return folder | self.cells | listed | (filled if self.is_part else {})

    def origin(self, source: Source) -> Origin | None:
        """Give its origin, or None if `where` or the lack of a date leaves it out."""
        record = self.record
        if not passes(record, source) or (date := self._settled_date(source)) is None:
            return None
        origin = origin_of(self.name or self.entry.document, date, record, source)
        cited = [cell(record, "author"), title] if (title := cell(record, "title")) else []
        return origin._replace(citation=": ".join(filter(None, cited)))

    @property
    def dates(self) -> tuple[Date | None, Date | None]:
        """The date that the catalogue gives it, and the one that it has without."""
        listed = self.entry.listed
        in_catalogue = parse_date(listed.cells.get(LISTED_DATE, ""))
        return (
            None if self.is_part and self.stated else in_catalogue,
            self.stated or listed.in_path.date,
        )

    @property
    def contradicts_its_name(self) -> bool:
        named = self.entry.listed.in_path.date
        return bool(
            self.stated and named and not self.is_part and not _lies_within(self.stated, named)
        )

    def _settled_date(self, source: Source) -> Date | None:
        entry, (in_catalogue, its_own) = self.entry, self.dates
        date = in_catalogue or its_own or parse_date(entry.listed.cells.get(LIKELY_DATE, ""))
        if entry.period:
            return (date or Date())._replace(period=entry.period)
        if date or source.undated != "error":
            return date or (Date() if source.undated == "keep" else None)
        if content_suffix(entry.file) in TABLES:
            raise InputError(f'{entry.file} looks like a table. Set "{source.key}.format: table".')
        which = f'{entry.file}: "{self.name}"' if self.is_part else entry.file
        raise InputError(f"{which} has no clear date. {self._advice(source)}")

    def _advice(self, source: Source) -> str:
        key, listed = f"{source.key}.date_pattern", self.entry.listed
        choices = [
            f'If it is from {years}, set {key}: "{pattern}".'
            for years, pattern in listed.in_path.meanings
        ] or [
            "Put a year, or a range such as 1810-1860, into its name or its folder's. If one is "
            f'there, say where in {key}, as in "letter_YYYY*".'
        ]
        ways = [] if listed.undated else [f"list the dates in a table, as {source.key}.catalogue, "]
        if "paths" in FORMATS[source.format].keys:
            ways.append(f"give a path for each period in {source.key}.paths, ")
        others = f'Or {"".join(ways)}{"or " * bool(ways)}set "{source.key}.undated: skip".'
        return " ".join(filter(None, [listed.undated, *choices, others]))


def survey_documents(source: Source, documents: Iterable[tuple[Document, str]]) -> Survey:
    """Count the documents, which come with some of their text, and may come more than once."""
    survey, seen, notes = Survey(), set(), Counter[str]()
    columns = set[str]()
    for document, text in documents:
        columns.update(record := document.record)
        if not passes(record, source):
            continue
        origin = document.origin(source)
        if origin:
            survey.see(origin.date, text)
        if (key := (document.entry.document, document.name, origin and origin.date)) in seen:
            continue
        seen.add(key)
        in_catalogue, its_own = document.dates
        if not origin:
            notes["left out {} documents that have no usable date."] += 1
            continue
        survey.count(origin)
        if in_catalogue and its_own and not _lies_within(in_catalogue, its_own):
            notes["the catalogue overrules the dates in {} documents' names or headers."] += 1
        elif not in_catalogue and document.contradicts_its_name:
            notes["{} documents state another date than their names. The stated one counts."] += 1
        elif origin.date.year and not (in_catalogue or its_own):
            notes["{} documents are dated by the catalogue's one column of years or dates."] += 1
    survey.columns = sorted(columns)
    survey.warnings += [note.format(count) for note, count in notes.items()]
    return survey


def _lies_within(inner: Date, outer: Date) -> bool:
    return (
        (outer.year or 0) <= (inner.year or 0) <= (inner.last_year or 0) <= (outer.last_year or 0)
    )
