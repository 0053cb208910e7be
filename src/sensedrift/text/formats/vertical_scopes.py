"""The structures of a vertical text, such as `<text>` and `<speech>`, and their attributes."""

import re
from html import unescape

from sensedrift.config.sources import Source
from sensedrift.spelling import column_key
from sensedrift.text.dates import parse_date
from sensedrift.text.formats.cells import DATES, Record, cell, columns_named, unreadable_date
from sensedrift.text.formats.documents import Document
from sensedrift.text.formats.entries import Entry
from sensedrift.text.records import Origin

DOCUMENTS = ("text", "doc", "document", "article")

# Their dates are not those of a text.
_IGNORED = ("corpus", "name", "ne", "date", "time", "timex3", "num", "phr", "note", "ref")
_ATTRIBUTE = re.compile(r"""\s([\w:.-]+) ?= ?(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_ID = re.compile(r"""\s(?:xml:)?id ?= ?(?:"([^"]*)|'([^']*)|([^\s>]+))""")
_UNKNOWN = ("", "-", "_", "===none===", "unknown", "na")


class Scopes:
    """Follows the structures that are open. One counts if it is a document, or has a column."""

    def __init__(self, entry: Entry, source: Source) -> None:
        self._entry, self._source, self._file = entry, source, entry.document
        wanted = map(column_key, [*DATES, "title", *columns_named(source)])
        names = "|".join(re.escape(name).replace(r"\ ", "[_-]") for name in wanted)
        self._has_columns = re.compile(rf"(?i)\s(?:{names}) ?=").search
        self._names = set(DOCUMENTS)
        self._open: dict[str, tuple[str, Record]] = {}  # each one's id and cells, outermost first
        self._count = 0  # of the documents
        self._plain: list[Origin | None] = []  # that of a document without columns

    def admit(self, tag: str, line: str) -> None:
        """Count the structures of this name from now on, if the line has a column that is read."""
        is_new = tag not in self._names and tag not in _IGNORED and not line.rstrip().endswith("/>")
        if is_new and "=" in line and self._has_columns(line):
            self._names.add(tag)

    def counts(self, tag: str) -> bool:
        """Whether a tag, such as `/speech`, matters. A document lasts until the next."""
        return tag.lstrip("/") in self._names and tag[1:] not in DOCUMENTS

    def step(self, tag: str, line: str) -> None:
        """Open or close a structure that `counts`."""
        closes, name = tag[0] == "/", tag.lstrip("/")
        while name in self._open:
            self._open.popitem()
        if not closes:
            self._count += name in DOCUMENTS or not self._open
            pairs = _ATTRIBUTE.findall(line) if self._has_columns(line) else ()
            cells = {column_key(key): unescape("".join(value)) for key, *value in pairs}
            self._open[name] = "".join(next(iter(_ID.findall(line)), ())), cells

    @property
    def is_described(self) -> bool:
        return any(cells for _, cells in self._open.values())

    @property
    def document(self) -> Document:
        source, name = self._source, self._name()
        cells = {key: value for _, cells in self._open.values() for key, value in cells.items()}
        written = cell(cells, source.columns.date, *DATES)
        date = parse_date(written)
        is_needed = source.undated == "error" and not self._entry.period
        if not date and written.lower() not in _UNKNOWN and is_needed:
            raise unreadable_date(written, f'{self._entry.file}, "{name}"', source)
        return Document(self._entry, cells, date, name, is_part=bool(self._open))

    @property
    def origin(self) -> Origin | None:
        if self.is_described:
            return self.document.origin(self._source)
        self._plain = self._plain or [self.document.origin(self._source)]
        return self._plain[0] and self._plain[0]._replace(document=self._name())

    def _name(self) -> str:
        """The id of the innermost document, or else of the outermost structure."""
        ids = [named for name, (named, _) in self._open.items() if name in DOCUMENTS]
        ids = ids[::-1] or [named for named, _ in self._open.values()][:1]
        file, name = self._file, next(filter(None, ids), str(self._count))
        if not self._open:
            return file
        return f"{file}/{name}" if name.isdecimal() else name  # Each file may count from 1.
