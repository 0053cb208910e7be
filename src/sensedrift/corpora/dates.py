"""Years from dates, and periods from years."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, pairwise

from sensedrift.corpora.records import Date
from sensedrift.errors import InputError

# In order of time. A period without years is one that the data itself names.
Periods = dict[str, tuple[int, int] | None]

_NUMBER = re.compile(r"(-?\d{3,4}|[12][., ']\d{3})(?:[.,]0{1,2})?")
_COMPACT = re.compile(r"(\d{4})(?:0\d|1[0-2])[0-3]\d(?:T.*)?")
_TIME = re.compile(r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[+-]\d\d:?\d\d)?")
_YEAR_IN_NAME = re.compile(r"(?<!\d)(1\d{3}|20\d\d)(?:(?:0\d|1[0-2])[0-3]\d)?(?!\d)(s(?![a-z]))?")
_RANGE_MARKS = ("-", "–", "_", "to", "_to_", "-to-")
_YEAR = re.compile(r"(?<!\d)([012]\d{3})(?!\d)('?s(?![a-z]))?")


def parse_date(text: str) -> Date | None:
    """The year or years in a date. The order of day and month is never needed."""
    text = text.strip()
    if number := _NUMBER.fullmatch(text) or _COMPACT.fullmatch(text):
        year = int(re.sub(r"[^\d-]", "", number[1]))
        return Date(year, year) if year < 3000 else None
    return _years(_TIME.sub(" ", text))


def _years(text: str) -> Date | None:
    """One year, a decade such as 1850s, or a range such as 1810-1860, anywhere in a text."""
    match _YEAR.findall(text):
        case [(year, decade)]:
            return Date(int(year), int(year) + (9 if decade else 0))
        case [(first, _), (last, decade)] if first <= last:
            return Date(int(first), int(last) + (9 if decade else 0))
    return None


def date_in_path(path: str) -> Date | None:
    """The date in a file's name, or else in the nearest folder's that has one."""
    for name in reversed(path.split("/")):
        years = list(_YEAR_IN_NAME.finditer(name))
        if len(years) == 2 and name[years[0].end() : years[1].start()].strip() not in _RANGE_MARKS:
            continue
        if date := _years(" ".join(year[1] + (year[2] or "") for year in years)):
            return date
    return None


def period_of(date: Date, periods: Periods) -> str | None:
    """The period that holds the whole of a date."""
    for name, years in periods.items():
        if years is None or date.year is None:
            if date.period == name:
                return name
        elif years[0] <= date.year <= (date.last_year or 0) <= years[1]:
            return name
    return None


def period_pairs(periods: Iterable[str]) -> list[tuple[str, str]]:
    """Each period with the next, and the first with the last."""
    names = list(periods)
    return list(dict.fromkeys([*pairwise(names), (names[0], names[-1])])) if len(names) > 1 else []


def natural_periods(dates: Counter[Date]) -> Periods:
    """The data's own periods, or else two halves with about as many documents in each."""
    starts: dict[str, list[int]] = {}
    for date in dates:
        if date.period is not None:
            starts.setdefault(date.period, []).extend([] if date.year is None else [date.year])
    if starts:
        if all(starts.values()):
            return dict.fromkeys(sorted(starts, key=lambda name: (min(starts[name]), name)))
        numbered = all(name.isdecimal() for name in starts)
        return dict.fromkeys(sorted(starts, key=int) if numbered else starts)

    spans = Counter((d.year, d.last_year or 0) for d in dates.elements() if d.year is not None)
    ordered = sorted(spans)
    before = list(accumulate(spans[span] for span in ordered))
    ends = list(accumulate((last for _, last in ordered), max))
    cuts = [i for i in range(len(ordered) - 1) if ends[i] < ordered[i + 1][0]]
    if not cuts:
        raise InputError("data: the text is not from two different times, so nothing can change.")
    cut = min(cuts, key=lambda i: abs(2 * before[i] - before[-1]))
    halves = [(ordered[0][0], ends[cut]), (ordered[cut + 1][0], ends[-1])]
    return {f"{a}-{b}" if a != b else str(a): (a, b) for a, b in halves}
