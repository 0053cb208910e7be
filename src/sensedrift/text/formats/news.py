"""The many articles in a file from a news database: Nexis Uni, LexisNexis or Factiva."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from sensedrift.spelling import column_key
from sensedrift.text.dates import parse_date
from sensedrift.text.formats.cells import Record
from sensedrift.text.records import Date

_BETWEEN = (
    r"(?i:end of document)|(?:FOCUS - )?\d+ of \d+ DOCUMENTS?|Dokument \d+ von \d+"
    r"|Do[ck]ument [A-Z\d]{4}[A-Za-z\d]{16,26}"
)
_COUNT = r"\d[\d,.]* (?:words|Wörter|mots|palabras)"
_SEPARATOR = re.compile(_BETWEEN)
_SIGNS = (
    re.compile(rf"\n[^\S\n]*+(?:{_BETWEEN})[^\S\n]*(?:\n|$)"),
    re.compile(rf"(?i)\n[^\S\n]*+(?:(?:length|länge|load-date):|(?:{_COUNT}|body)\s*\n)"),
)
_FIELD = re.compile(r"(?i)(section|length|byline|dateline|highlight|rubrik|länge|autor): ?(.*)")
_COPYRIGHT = re.compile(r"(?i)copyright\b|©|\(c\)")
_TAIL = re.compile(r"(?i:load-date):|Classification$|(?:LANGUAGE|PUBLICATION-TYPE|UPDATE|SPRACHE):")
_LABELS = re.compile(r"(?i)(?:graphic|notes|corrections?)$|GRAPHIC:")
_DAY = r"\d\d?(?:\.|st|nd|rd|th|er)?"
_MONTH = r"[^\W\d]{3,10}\.?"
_DATE = re.compile(
    rf"(?:[^\W\d]+,? )?(?:{_DAY} (?:de )?{_MONTH},? (?:de )?|{_MONTH} {_DAY},? |\d\d?[./]\d\d?[./])"
    rf"\d{{4}}\b|\d{{4}}-\d\d-\d\d\b|(?!Copyright){_MONTH},? \d{{4}}$"
)
_LONGEST_HEAD = 25  # lines, where no label starts the body


class Article(NamedTuple):
    cells: Record
    date: Date | None  # of its publication, and never that of its loading
    text: str  # its headline and its body


def is_export(top: str) -> bool:
    return all(sign.search(top) for sign in _SIGNS)


def articles(lines: Iterable[str]) -> Iterator[Article]:
    """Part the articles. A cover sheet or a summary of the search has no head, and is none."""
    tidied = (" ".join(line.split()) for line in lines)
    for is_separator, group in groupby(tidied, lambda line: bool(_SEPARATOR.fullmatch(line))):
        if not is_separator and (article := _article(list(group))):
            yield article


def _article(lines: list[str]) -> Article | None:
    start = next((n for n, line in enumerate(lines, 1) if line.lower() == "body"), 0)
    end = next((n for n in range(start, len(lines)) if _TAIL.match(lines[n])), len(lines))
    is_labelled = bool(start)
    if not is_labelled:
        top = [n for n in range(end) if lines[n]][:_LONGEST_HEAD]
        fields = [n for n in top if _FIELD.match(lines[n])]
        start = 1 + max(fields or [n for n in top if _COPYRIGHT.match(lines[n])][:1], default=-1)
    if not (head := list(filter(None, lines[: start - is_labelled]))):
        return None
    count = next((n for n, line in enumerate(head) if re.fullmatch(_COUNT, line)), 0)
    dated = [n for n, line in enumerate(head) if n > count and _DATE.match(line)]
    at = dated[-is_labelled] if dated else 0
    title, publication = _title_and_publication(head, at, is_labelled)
    named = {column_key(field[1]): field[2] for field in map(_FIELD.match, head) if field}
    cells = {"title": title, "publication": publication, "section": named.get("section", "")}
    body = (_LABELS.sub("", line, 1) if _LABELS.match(line) else line for line in lines[start:end])
    date = parse_date(match[0]) if dated and (match := _DATE.match(head[at])) else None
    return Article(cells | {"author": named.get("byline", "")}, date, "\n".join([title, "", *body]))


def _title_and_publication(head: list[str], date: int, is_labelled: bool) -> tuple[str, str]:
    """Each database has them at its own places around the line with the `date`."""
    if not date:
        return head[0] * is_labelled, ""
    if is_labelled:
        return (head[date - 2], head[date - 1]) if date > 1 else (head[0], "")
    if re.fullmatch(_COUNT, head[date - 1]):
        return max(head[:date][-4:-1], key=len, default=""), "".join(head[date + 1 : date + 2])
    first_field = next((n for n, line in enumerate(head) if _FIELD.match(line)), date)
    return max(head[date + 1 : first_field], key=len, default=""), head[date - 1]
