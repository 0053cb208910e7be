"""Tables as people save them: CSV, TSV, Excel, JSON or Parquet."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from statistics import median_high

from python_calamine import CalamineError, CalamineWorkbook

from sensedrift.errors import InputError, first_line
from sensedrift.spelling import column_key
from sensedrift.text.files.objects import OBJECTS, as_cell, read_objects
from sensedrift.text.files.opening import (
    MAX_LINE_CHARACTERS,
    File,
    content_suffix,
    open_binary,
    read_lines,
)
from sensedrift.text.files.workbooks import refuse_stray_cells

Row = tuple[int, list[str]]  # its number as an editor shows it, and its cells

WORKBOOKS = (".xlsx", ".xls", ".ods")
_SEPARATORS = "\t;,|"
_HEADER_WITHIN = 50  # rows
_QUOTED = re.compile(r'"([^"]*(?:""[^"]*)*)"')

csv.field_size_limit(MAX_LINE_CHARACTERS)


@dataclass(frozen=True)
class Sheet:
    """A user's table. `setting` is the config key that names it, for messages."""

    path: File
    encoding: str | None
    setting: str
    trim: bool = True  # Whether a space after the separator is padding. With spans, it counts.

    def error(self, row: int, what: str) -> InputError:
        return InputError(f"{self.path}, row {row}: {what}")

    def records(
        self, required: list[str], read: Collection[str] = ()
    ) -> Iterator[tuple[int, dict[str, str]]]:
        """The rows below the first one that names any `required` column, by `column_key`.

        With none required, the header is the first row that is as wide as most.
        Neither those columns nor the others that are `read` may be there twice.
        """
        wanted, suffix = set(map(column_key, required)), content_suffix(self.path)
        if suffix in OBJECTS or (not suffix and next(self._lines(), "").startswith("{")):
            yield from read_objects(self.path, self.encoding, self.setting, wanted)
            return

        def header_width(cells: list[str]) -> int:
            names = [column_key(cell[:200]) for cell in cells if cell.strip()]
            return 0 if wanted.isdisjoint(names) else len(names)

        def fitness(top: list[list[str]]) -> int:
            if wanted:
                return max(map(header_width, top), default=0)
            return max(Counter(len(cells) for cells in top if len(cells) > 1).values(), default=0)

        rows = self.rows(fitness)
        top = list(islice(rows, _HEADER_WITHIN))
        # A title may name a column too, but it fills just one cell.
        at = max(range(len(top)), key=lambda i: min(2, header_width(top[i][1])), default=0)
        if not wanted:
            if not top:
                return
            at = _first_of_usual_width([cells for _, cells in top])
        elif not top or not header_width(top[at][1]):
            first = ", ".join(top[0][1])[:100] if top else "nothing"
            mappable = self.setting in ("data", "corpus", "reference")
            raise InputError(
                f'{self.path}: no column is called "{required[0]}" (the first row has: {first}). '
                f"Rename the column{f', or name it in {self.setting}.columns' * mappable}."
            )
        header = list(map(column_key, top[at][1]))
        while not header[-1] and content_suffix(self.path) not in WORKBOOKS:
            header.pop()  # What stands under no name is more likely the rest of a cell.
        if twice := [k for i, k in enumerate(header) if k in header[:i] and k in {*wanted, *read}]:
            raise self.error(top[at][0], f'two columns are called "{twice[0]}". Rename one.')
        for number, cells in chain(top[at + 1 :], rows):
            if any(map(str.strip, cells[len(header) :])):
                raise self.error(
                    number,
                    f"{len(cells)} cells under {len(header)} columns. "
                    "Put quotes around text that holds the separator, or name the extra column.",
                )
            # Joined files repeat the header.
            if [column_key(cell[:200]) for cell in cells[: len(header)]] != header:
                yield number, dict(zip(header, cells + [""] * len(header), strict=False))

    def rows(self, fitness: Callable[[list[list[str]]], int]) -> Iterator[Row]:
        """The rows that are not empty, split at the separator whose top rows are fittest."""
        if content_suffix(self.path) in WORKBOOKS:
            rows = self._workbook()
        else:
            top = [line[:10_000].rstrip("\r\n") for line in islice(self._lines(), _HEADER_WITHIN)]
            separator = max(
                _SEPARATORS,
                key=lambda s: fitness([next(csv.reader([line], delimiter=s), []) for line in top]),
            )
            rows = self._delimited(separator)
        return (row for row in rows if any(map(str.strip, row[1])))

    def _lines(self) -> Iterator[str]:
        return read_lines(self.path, self.encoding, self.setting)

    def _delimited(self, separator: str) -> Iterator[Row]:
        if separator == "\t" and _a_row_a_line(self._lines()):
            # Many TSV files quote nothing, so a quotation mark may be part of the text.
            for number, line in enumerate(self._lines(), 1):
                yield number, [_unquote(cell) for cell in line.rstrip("\r\n").split("\t")]
            return
        reader = csv.reader(
            self._lines(), delimiter=separator, skipinitialspace=self.trim, strict=True
        )
        number = 0
        try:
            for number, cells in enumerate(reader, 1):
                if separator == "\t" and any("\t" in cell and "\n" in cell for cell in cells):
                    raise self.error(number, "a quotation mark is not closed within its row.")
                yield number, cells
        except csv.Error as error:
            if "field limit" in str(error):
                what = f"a cell has more than {MAX_LINE_CHARACTERS:,} characters. Split it."
            else:
                what = (
                    'a quotation mark is not closed, one inside quotes is not doubled (""), '
                    "or something follows the closing one."
                )
            raise self.error(number + 1, what) from None

    def _workbook(self) -> Iterator[Row]:
        try:
            with open_binary(self.path) as file:
                refuse_stray_cells(self.path, file)
                book = CalamineWorkbook.from_filelike(file)
            sheets = [book.get_sheet_by_name(name) for name in book.sheet_names]
        except CalamineError as error:
            raise InputError(f"{self.path}: cannot read it: {first_line(error)}.") from None
        filled = [sheet for sheet in sheets if sheet.height]
        if len(filled) > 1:
            names = ", ".join(sheet.name for sheet in filled)
            raise InputError(f"{self.path} has several sheets ({names}). Save the one to read.")
        for sheet in filled:
            for number, cells in enumerate(sheet.to_python(), 1 + (sheet.start or [0])[0]):
                yield number, list(map(as_cell, cells))


def _first_of_usual_width(top: list[list[str]]) -> int:
    """Find a header whose names are unknown. A title is narrower, or else has a number in it."""
    widths = [max(n for n, cell in enumerate(cells, 1) if cell.strip()) for cells in top]
    usual = median_high(widths)
    wide = [n for n, width in enumerate(widths) if width >= usual]
    is_title = len(wide) > 1 and re.search(r"\d{4}", " ".join(top[wide[0]]))
    return wide[1] if is_title and not re.search(r"\d", " ".join(top[wide[1]])) else wide[0]


def _a_row_a_line(lines: Iterable[str]) -> bool:
    """Whether no cell spans lines: none leaves a quote open, or all rows have as many tabs."""
    tabs, ragged, open_quote = 0, False, False
    for line in filter(str.strip, lines):
        ragged = ragged or tabs not in (0, line.count("\t"))
        tabs = tabs or line.count("\t")
        open_quote = open_quote or any(
            cell[:1] == '"' and cell.count('"') % 2 for cell in line.split("\t")
        )
        if ragged and open_quote:
            return False
    return True


def _unquote(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell
