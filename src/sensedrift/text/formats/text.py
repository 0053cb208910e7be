"""Plain-text files, dated by their paths."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from sensedrift.config.sources import Source
from sensedrift.text.formats.entries import Entry
from sensedrift.text.formats.survey import Survey
from sensedrift.text.language.markup import without_markup
from sensedrift.text.language.text import Language
from sensedrift.text.records import Origin
from sensedrift.text.sentences import Sentences, collect

_PASSAGE_CHARACTERS = 1_000_000
_SURVEYED_LINES = 20_000  # of a file
_LONGEST_HEADER = 600  # lines
_BOOK_STARTS = re.compile(r"(?i)\W*(start of (th\w+ )?project gutenberg|end\W*the small print)")
_BOOK_ENDS = re.compile(r"(?i)\W*end of (th\w+ )?project gutenberg")


def survey(source: Source, entries: Iterable[Entry]) -> Survey:
    dates, seen, empty = [], Survey(), 0
    for entry in entries:
        date = entry.date(source)
        lines = _book(entry.lines(source), Counter()) if date is not None else iter(())
        text = "".join(islice(lines, _SURVEYED_LINES))
        if date is None or text.strip():
            dates.append(date)
            seen.see(date, without_markup(text, Counter()))
        else:
            empty += 1
    result = seen.with_dates(dates)
    result.warnings += [f"left out {empty} files that are empty."] * bool(empty)
    return result


def read(source: Source, entries: Iterable[Entry], language: Language) -> Iterator[Sentences]:
    return collect(
        sentence
        for entry in entries
        if (date := entry.date(source)) is not None
        for passage in _passages(_book(entry.lines(source), language.repairs[date]), source.lines)
        for sentence in language.sentences(passage, Origin(entry.document, date), source.lines)
    )


def _book(lines: Iterator[str], repairs: Counter[str]) -> Iterator[str]:
    """The lines between Project Gutenberg's header and its licence, where there are such."""
    top = list(islice(lines, _LONGEST_HEADER))
    start = max((n for n, line in enumerate(top, 1) if _BOOK_STARTS.match(line)), default=0)
    removed = bool(start)
    for line in chain(top[start:], lines):
        if _BOOK_ENDS.match(line):
            removed = True
            break
        yield line
    repairs["Project Gutenberg's notices removed"] += removed


def _passages(lines: Iterable[str], kind: str) -> Iterator[str]:
    """Join lines into passages of many pages. An endless paragraph is cut at a likely full stop."""
    passage, size = [], 0
    for line in lines:
        passage.append(line)
        size += len(line)
        if size > _PASSAGE_CHARACTERS and (
            kind != "wrapped"
            or line.rstrip().endswith((".", "!", "?"))
            or size > 2 * _PASSAGE_CHARACTERS
        ):
            yield "".join(passage)
            passage, size = [], 0
    yield "".join(passage)
