"""Years from dates, and periods from years."""

import re
import time
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, combinations, pairwise

from sensedrift.config.periods import period_name
from sensedrift.errors import InputError
from sensedrift.text.records import Date

# In order of time. A period without years is one that the data itself names.
Periods = dict[str, tuple[int, int] | None]

ANY_TIME = "any time"  # A period by this name, without years, holds every text.

_NUMBER = re.compile(r"(-\d{1,4}|\d{3,4}|[12][., ']\d{3})(?:[.,]0{1,2})?")
_ISO_BC = re.compile(r"(-\d{3,6})-\d\d(?:-\d\d.*)?")
_UNIX = re.compile(r"(\d{9,10}|-\d{8,11}(?=000$))(?:\d{3})?(?:\.\d+)?")  # seconds or milliseconds
_CORRECTED = re.compile(r"\d{4}\W*\[i\. ?e\.,? ?")  # as librarians write 1641 [i.e. 1642]
_BC = (
    r"b\.? ?c\.?(?: ?e\.?)?|v\. ?(?:chr|u\. ?z)\.?|av\.? ?j\.?-? ?c\.?|a\. ?(?:de )?c\.?"
    r"|f\.? ?kr\.?|до н\. ?э\.?"
)
_AD = r"a\.? ?d\.?|c\.? ?e\.?|n\. ?chr\.?|e\.? ?kr\.?"
_WITH_ERA = re.compile(
    rf"(?i)(?:ca?\.? ?)?(?:(\d{{1,4}}) ?[-–] ?)?(\d{{1,4}}) ?(?:({_BC})|{_AD})"
    rf"|(?:{_AD}) ?(\d{{1,4}})"
)
_COMPACT = re.compile(r"(\d{4})(?:0\d|1[0-2])[0-3]\d(?:T.*)?")
_TIME = re.compile(r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[+-]\d\d:?\d\d)?")
_SHORT_RANGE = re.compile(r"(?<!\d)(\d\d)(\d\d)('?s)?[-–/](\d\d)(?![-–/]?\d)")
# Databases write 0000-00-00 for unknown. The others are not our era's, or name part of a century.
_NO_DATE = re.compile(
    rf"(?i)^000[01]|^-\d|\d(?:'?s)?\W*(?:{_BC})(?![a-z])|(?<![a-z])(?:{_BC}) ?\d"
    r"|\b(?:early|mid|middle|late|end|half)\b.*00'?s|00-tal"
)
_BOUND = r"before|after|until|till|since|prior to|(?:earlier|later) than|før|etter|före|efter|avant"
_START_OF_DATE = (
    r"(?:(?:the|de[mr]|ca?|circa|about|year|jahre?|end|of|spring|summer|autumn|fall|winter"
    r"|(?:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])"
    r"(?:uary?|ruary?|ch|z|il|[eiy]|ust|t|tember|ober|ember)?)\b[., ]*)*\d"
)
# A date with an open end. Such a word may also belong to a title or a place: Post, 3 May 1850.
_OPEN = re.compile(
    rf"(?i)[<>]|\d\+$|^\W*(?:{_BOUND}|après|vor|nach)\b|\b(?:{_BOUND}|après)\b[^,;\d]*\d"
    rf"|\b(?:by|pre|(?-i:post)|ante|vor|nach|seit|bis|ab)[-. ]*{_START_OF_DATE}"
    r"|(?:^\W*post |\bpost-)\d{4}"
    rf"|(?:\b(?:{_BOUND}|après|earlier|later|onwards?)|\d\W*(?:pre|(?-i:post)|vor|nach))\W*$"
)
_NUMBERED = re.compile(
    r"(?i)(?:\b(?:no|nr|(?<!n\.)pp?|page|issue|vol|volume)\.?|#) ?\d+(?:[-–]\d\d+\b(?![-–]))?"
)
_ASIDE = re.compile(r"[^-–—/]*(?:[(\[;]|, *[^\W\d])[^-–—/]*")  # as in 1850 (reprinted 1920)
_YEAR = re.compile(r"(?<!\d)([012]\d{3})(?!\d)('?s(?![a-z]))?")


def parse_date(text: str) -> Date | None:
    """The year or years in a date. The order of day and month is never needed."""
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    text = _CORRECTED.sub("", text)
    if era := _WITH_ERA.fullmatch(text):
        sign, last = -1 if era[3] else 1, int(era[2] or era[4])
        first, last = sign * int(era[1] or last), sign * last
        return Date(first, last) if first <= last < 3000 else None
    if (unix := _UNIX.fullmatch(text)) and int(unix[1]) < time.time():
        return Date(year := time.gmtime(int(unix[1])).tm_year, year)
    if number := _NUMBER.fullmatch(text) or _COMPACT.fullmatch(text) or _ISO_BC.fullmatch(text):
        year = int(re.sub(r"[^\d-]", "", number[1]))
        return Date(year, year) if year < 3000 and year not in (0, 1) else None
    if _NO_DATE.search(text):
        return None
    text = _SHORT_RANGE.sub(_full_range, _NUMBERED.sub(" ", _TIME.sub(" ", text)))
    years = list(_YEAR.finditer(text))
    if any(a[1] != b[1] and _ASIDE.fullmatch(text, a.end(), b.start()) for a, b in pairwise(years)):
        return None
    if _OPEN.search(text[: years[0].end()] if len(years) > 1 else text):  # 1850 until 1860
        return None
    return _years(text)


def _years(text: str) -> Date | None:
    """One year, a decade such as 1850s, or a range such as 1810-1860, anywhere in a text."""
    match _YEAR.findall(text):
        case [(year, decade)]:
            return Date(int(year), int(year) + (9 if decade else 0))
        case [(first, _), (last, decade)] if first <= last:
            return Date(int(first), int(last) + (9 if decade else 0))
    return None


def _full_range(short: re.Match[str]) -> str:
    """Write out a short range. 1850-99, 1850s-60s and 1899-00 are ranges; 1850-03 is a month."""
    century, first, decade, last = short.groups()
    if (first, last) == ("99", "00"):
        return f"{century}{first}-{int(century) + 1}{last}"
    is_range = int(last) > max(0 if decade else 12, int(first))
    return f"{century}{first}-{century}{last}" if is_range else short[0]


def period_of(date: Date, periods: Periods) -> str | None:
    """The period that holds the whole of a date. A group's name can be in any letter case."""
    if date.period in periods and (periods[date.period] is None or date.year is None):
        return date.period
    for name, years in periods.items():
        if years is None or date.year is None:
            if name == ANY_TIME or (date.period and name.lower() == date.period.lower()):
                return name
        elif years[0] <= date.year <= (date.last_year or 0) <= years[1]:
            return name
    return None


def period_pairs(periods: Iterable[str], grouped: bool = False) -> list[tuple[str, str]]:
    """Pair each period with the next, and the first with the last. Groups form every pair."""
    names = list(periods)
    if grouped:
        return list(combinations(names, 2))
    return list(dict.fromkeys([*pairwise(names), (names[0], names[-1])])) if len(names) > 1 else []


def divisions(periods: int, grouped: bool = False) -> list[list[bool]]:
    """List the ways to part the periods in two, each with a flag for the later ones.

    Groups have no order, so each stands against the rest, once on either side.
    """
    numbers = range(periods)
    if not grouped:
        return [[number >= first for number in numbers] for first in numbers[1:]]
    ways = (tuple((n == group) == side for n in numbers) for side in (1, 0) for group in numbers)
    return [list(way) for way in dict.fromkeys(ways) if len(set(way)) > 1]


def natural_periods(dates: Counter[Date]) -> Periods:
    """The data's own periods, or else two: around a long gap, or with as many documents in each."""
    starts: dict[str, list[int]] = {}
    for date in dates:
        if date.period is not None:
            starts.setdefault(date.period, []).extend([] if date.year is None else [date.year])
    if twins := [name for name in starts if name != name.lower() and name.lower() in starts]:
        raise InputError(
            f'data: the periods "{twins[0]}" and "{twins[0].lower()}" differ only in case.'
        )
    if starts:
        return dict.fromkeys(_in_order(starts))

    spans = Counter((d.year, d.last_year or 0) for d in dates.elements() if d.year is not None)
    ordered = sorted(spans)
    before = list(accumulate(spans[span] for span in ordered))
    ends = list(accumulate((last for _, last in ordered), max))
    cuts = [i for i in range(len(ordered) - 1) if ends[i] < ordered[i + 1][0]]
    if not cuts:
        raise InputError("data: the text is not from two different times, so nothing can change.")
    uneven = {i: abs(2 * before[i] / before[-1] - 1) for i in cuts}
    long = (ends[-1] - ordered[0][0]) / 3
    gaps = [i for i in cuts if ordered[i + 1][0] - ends[i] > long and uneven[i] <= 0.5]
    cut = min(gaps or cuts, key=uneven.__getitem__)
    halves = [(ordered[0][0], ends[cut]), (ordered[cut + 1][0], ends[-1])]
    return {period_name(*half): half for half in halves}


def _in_order(years: dict[str, list[int]]) -> list[str]:
    """Sort periods by their documents' years, or else by the numbers that start their names."""
    if all(years.values()):
        return sorted(years, key=lambda name: (min(years[name]), name))
    numbers = {name: int(digits[0]) for name in years if (digits := re.match(r"\d+", name))}
    return sorted(years, key=numbers.__getitem__) if len(numbers) == len(years) else list(years)
