"""Dates in the names of files and folders. Whether a number is a year shows in its siblings."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from sensedrift.text.records import Date

_NUMBER = re.compile(r"(\d+)(s(?![a-z]))?")
_YEAR = re.compile(r"(1\d{3}|20\d\d)(?:(?:0\d|1[0-2])[0-3]\d)?")  # perhaps with month and day
_SHORT_END = re.compile(r"[-–](\d\d)(?![-–]?\d)")
_ENDINGS = re.compile(r"(?i)(?:\.[a-z]+\d?){1,2}$")
_RANGE_MARKS = ("-", "–", "_", "to", "_to_", "-to-")
_BEFORE_A_NUMBER = re.compile(r"(?i)(?<![^\W\d_])(?:(?:pg|id|no|nr|page|img)[._-]?|p\.?)$")
_BEFORE_EITHER = re.compile(r"(?i)(?<![^\W\d_])(?:doc|scan|ms)[._-]?$")  # a number or a year
_USUAL_YEARS = {1000, 1050, *range(1100, 2040)}  # Counts often start at 1001.
_PRINT = 1500  # Few corpora have a text for each year before this.
_RUN = 3  # numbers in a row
_PLACEHOLDERS = {
    "YYYY": r"(\d{4}|\d{3}(?!\d))",
    "YY": r"(\d\d)",
    "?": "[^/]",
    "*": r"[^/]*?(?:(?<!\d)|(?!\d))",  # It never ends within a number.
}


class PathDate(NamedTuple):
    """What a path says of its file's date. Where that is in doubt, `date` is None."""

    date: Date | None = None
    meanings: tuple[tuple[str, str], ...] = ()  # what it may mean, and the pattern that says so
    may_end_early: bool = False  # as 1901-57, which may be a text of 1901


class _Number(NamedTuple):
    name: str
    start: int
    digits: str
    is_decade: bool

    @property
    def before(self) -> str:
        return self.name[: self.start]

    @property
    def after(self) -> str:
        return self.name[self.start + len(self.digits) + self.is_decade :]

    @property
    def year(self) -> int:
        """The year that the number stands for, or 0 if it cannot be one."""
        return int(self.digits[:4]) if _YEAR.fullmatch(self.digits) else 0

    @property
    def last_year(self) -> int:
        return self.year + 9 * self.is_decade


def path_dates(paths: Iterable[str], patterns: Sequence[str] = ()) -> dict[str, PathDate]:
    """Date each path by the first pattern that fits it, or else by its innermost dated name."""
    names = {path: _ENDINGS.sub("", path).split("/") for path in paths}
    levels = defaultdict(set)
    for parts in names.values():
        for depth, name in enumerate(parts, 1):
            levels[depth, depth == len(parts)].add(name)
    by_level = {level: _name_dates(siblings) for level, siblings in levels.items()}
    expressions = list(map(_expression, patterns))
    result = {}
    for path, parts in names.items():
        dates = {name: by_level[n, n == len(parts)][name] for n, name in enumerate(parts, 1)}
        fit = next(filter(None, (expression.match(path) for expression in expressions)), None)
        result[path] = PathDate(_fitted_date(fit)) if fit else _innermost(dates)
    return result


def fits_any(pattern: str, paths: Iterable[str]) -> bool:
    return any(map(_expression(pattern).match, paths))


def _expression(pattern: str) -> re.Pattern[str]:
    """Compile a pattern to fit whole names, as deep in the path as it can. Endings are optional."""
    pieces = re.split(r"(YYYY|YY|\?|\*)", re.sub(r"\*+", "*", pattern.strip("/")))
    body = "".join(_PLACEHOLDERS.get(piece) or re.escape(piece) for piece in pieces)
    return re.compile(rf"(?i)(?:.*/)?{body}(?:\.[a-z]\w*)*(?:/|$)")


def _fitted_date(fit: re.Match[str]) -> Date | None:
    first, end = int(fit[1]), fit.groups()[-1]
    last = _ending_in(first, int(end)) if len(end) == 2 else int(end)
    last += 9 * bool(re.match(r"s(?![a-z])", fit.string[fit.end(len(fit.groups())) :]))
    return Date(first, last) if 0 < first <= last < 3000 else None


def _ending_in(year: int, digits: int) -> int:
    """The first year from `year` on that ends in these two digits."""
    return year + (digits - year) % 100


def _innermost(dates: dict[str, PathDate]) -> PathDate:
    """The innermost name's date, which must lie within its folder's. A zip's is a last resort."""
    dated = [name for name in dates if dates[name].date]
    dated = [name for name in dated if not name.lower().endswith(".zip")] or dated[-1:]
    if not dated:
        return next((date for date in reversed(dates.values()) if date.meanings), PathDate())
    outer = dates[dated[0]]
    for name in dated[1:]:
        inner = dates[name]
        assert inner.date and outer.date
        first, last = inner.date.year or 0, inner.date.last_year or 0
        start, end = outer.date.year or 0, outer.date.last_year or 0
        if inner.may_end_early and last > end:
            inner, last = inner._replace(date=Date(first, first)), first
        if first < start or last > end:
            meaning, pattern = outer.meanings[0]
            return PathDate(None, (inner.meanings[0], (meaning, f"{pattern}/*")))
        outer = inner
    return PathDate(outer.date)


def _name_dates(names: set[str]) -> dict[str, PathDate]:
    numbers = {
        name: [_Number(name, n.start(), n[1], bool(n[2])) for n in _NUMBER.finditer(name)]
        for name in names
    }
    serial: set[_Number] = set()
    ends: dict[_Number, int | None] = {}
    leads: dict[_Number, str] = {}
    for lead, siblings in _siblings(numbers):
        if years := [number for number in siblings if number.year]:
            leads |= dict.fromkeys(years, lead)
            serial.update(years if _are_serial(siblings) else ())
            ends |= _short_ends(years)
    serial.update(number for number in leads if _BEFORE_A_NUMBER.search(number.before))
    return {
        name: _name_date([number for number in numbers[name] if number.year], serial, ends, leads)
        for name in names
    }


def _siblings(numbers: dict[str, list[_Number]]) -> list[tuple[str, list[_Number]]]:
    """The numbers that have the same place in names of one shape, and a pattern for what leads.

    Words that lead only one name, such as a title, count as any words.
    """
    leads = {n: re.sub(r"\d+", "*", n.before) for name in numbers.values() for n in name}
    counts = Counter(map(str.lower, leads.values()))
    groups = defaultdict(list)
    for number, lead in leads.items():
        if counts[lead.lower()] == 1 and re.search(r"[^\W_]", lead):
            if len(number.digits) < 4:  # Catch 22 says nothing of Emma 1815.
                continue
            lead = re.sub(r".*[^\W_]", "*", lead)
        place = tuple(None if n is number else bool(n.year) for n in numbers[number.name])
        groups[lead.lower(), place].append(number)
    return [(lead, siblings) for (lead, _), siblings in groups.items()]


def _are_serial(siblings: list[_Number]) -> bool:
    """Whether the numbers look more like a count of files than like their years."""
    # 0000 and 9999 stand for no date, and what is padded as 01 never reaches four digits.
    written = {n.digits for n in siblings if not re.fullmatch(r"0\d{0,2}|0000|9999", n.digits)}
    odd = sum(not (_YEAR.fullmatch(n) and int(n[:4]) in _USUAL_YEARS) for n in written)
    if odd >= max(2, len(written) / 3):
        return True
    values = {n.year for n in siblings if n.year and len(n.digits) == 4 and not n.is_decade}
    early = {value for value in values if value < _PRINT}
    if len(early) >= _RUN and 2 * len(early) > max(early) - min(early):
        return True
    if values and all(_BEFORE_EITHER.search(number.before) for number in siblings):
        return bool(early) or max(values) - min(values) + 1 == len(values) >= _RUN
    marks = {number.after if not number.before else "" for number in siblings}
    return marks <= {"-0", "-8"} and ("-0" in marks or bool(early))  # Project Gutenberg's files


def _short_ends(siblings: list[_Number]) -> dict[_Number, int | None]:
    """The last years of those like 1914-18 that are ranges, or None where that is in doubt.

    The two digits can also be a month, or count the year's texts.
    """
    pairs = {
        number: (number.year, int(short[1]))
        for number in siblings
        if len(number.digits) == 4 and (short := _SHORT_END.match(number.after))
    }
    written = set(pairs.values())
    ranges = {
        (year, end): last
        for year, end in written
        if (last := _ending_in(year, end)) > year and (end > year % 100 or last - year <= 25)
    }
    others = written - ranges.keys()
    if any(end > 12 for _, end in others):
        return {}
    spans = sorted((year, last) for (year, _), last in ranges.items())
    few_starts = len({first for first, _ in spans}) < _RUN
    overlap = any(
        start < last and (last - first > 10 or (start == first and few_starts))
        for (first, last), (start, _) in pairwise(spans)
    )
    only_ranges = not (others or overlap) and (
        any(not 1 <= end <= 12 for _, end in written)
        or (len(spans) > 1 and all(last == first + 1 for first, last in spans))
    )
    counted = {year for year, _ in others}
    ends: dict[_Number, int | None] = {}
    for number, (year, end) in pairs.items():
        if (year, end) in ranges and year not in counted and (only_ranges or end > 12):
            last = ranges[year, end]
            ends[number] = last if only_ranges or (last - year <= 10 and not overlap) else None
    return ends


def _name_date(
    candidates: list[_Number],
    serial: set[_Number],
    ends: dict[_Number, int | None],
    leads: dict[_Number, str],
) -> PathDate:
    """The date in one name, from its numbers that could be years."""

    def meaning(first: _Number, last: int, written_end: str = "") -> tuple[str, str]:
        years = f"{first.year}" if last == first.year else f"{first.year}-{last}"
        whole = len(first.after) == len(written_end) and len(first.digits) == 4
        return years, f"{leads[first]}YYYY{'s' * first.is_decade}{written_end}{'*' * (not whole)}"

    def between(first: _Number, second: _Number) -> str:
        return first.after[: -len(second.name[second.start :])]

    years = [number for number in candidates if number.is_decade or number not in serial]
    for first, second in pairwise(candidates):
        mark = between(first, second)
        if mark.strip() in _RANGE_MARKS and first.year <= second.year:
            as_range = meaning(first, second.last_year, f"{mark}YYYY")
            if years == [first, second]:
                return PathDate(Date(first.year, second.last_year), (as_range,))
            if len(candidates) == 2 and first.year < 1100 and second.year - first.year <= 100:
                return PathDate(None, (as_range, meaning(first, first.year)))
    if any(len(number.digits) == 8 for number in candidates):  # The rest is a time, or a count.
        candidates = [number for number in candidates if len(number.digits) == 8]
        years = [number for number in years if number in candidates]
    if len(years) > 1:  # 1850_doc_1934 is of 1850, but so may be doc_1850_1934.
        leading = [number for number in years[:1] if number.year >= _PRINT]
        years = [n for n in years if n in leading or not _BEFORE_EITHER.search(n.before)] or years
    if len(years) != 1:
        return PathDate(None, tuple(meaning(n, n.last_year) for n in years or candidates))
    (year,) = years
    alone = meaning(year, year.last_year)
    if year not in ends:
        return PathDate(Date(year.year, year.last_year), (alone,))
    last = _ending_in(year.year, int(year.after[1:3]))
    meanings = meaning(year, last, f"{year.after[0]}YY"), alone
    return PathDate(Date(year.year, last) if ends[year] else None, meanings, may_end_early=True)
