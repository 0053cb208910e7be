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
    r"|(?:AN )?Do[ck]ument [A-Z\d]{4}[A-Za-z\d]{16,26}"
)
_COUNT = r"\d[\d,.]* (?:words|Wörter|mots|palabras)"
_SEPARATOR = re.compile(_BETWEEN)
_SIGNS = (
    re.compile(rf"\n[^\S\n]*+(?:AN\s+)?(?:{_BETWEEN})[^\S\n]*(?:\n|$)"),
    re.compile(rf"(?i)\n[^\S\n]*+(?:(?:length|länge|load-date):|(?:(?:WC\s+)?{_COUNT}|body)\s*\n)"),
)
_FIELD = re.compile(r"(?i)(section|length|byline|dateline|highlight|rubrik|länge|autor): ?(.*)")
_COPYRIGHT = re.compile(r"(?i)copyright\b|©|\(c\)")
# Each has its value, since a paragraph of the body may start with such a word too.
_TAIL = re.compile(
    r"(?m)^(?:(?i:load-date): |Classification\n+[\w -]+:|UPDATE: [\w.,/ ]{0,20}\d{4}$"
    r"|(?:LANGUAGE|SPRACHE|PUBLICATION-TYPE): \w+(?:[;/ ]+\w+)?$)"
)
_CODE = re.compile(
    r"(?m)^(HD|BY|WC|PD|SN|SC|SE|ED|PG|LA|CY|LP|TD|CO|IN|NS|RE|IPD|IPC|PUB|ART|AN)(?: |$)"
)
_LABELS = re.compile(r"(?m)^(?:(?:Graphic|Notes|Corrections?)$|GRAPHIC:)")
_BYLINE = re.compile(r"(?:By|Von|Par) (?=[A-Z])")
_EDITION = re.compile(r"(?i)\b(?:edition|ausgabe)\b.{0,12}$")
_DAY = r"\d\d?(?:\.|st|nd|rd|th|er)?"
_MONTH = r"[^\W\d]{3,10}\.?"
_DATE = re.compile(
    rf"(?:[^\W\d]+,? )?(?:{_DAY} (?:de )?{_MONTH},? (?:de )?|{_MONTH} {_DAY},? |\d\d?[./]\d\d?[./])"
    rf"\d{{4}}\b|\d{{4}}-\d\d-\d\d\b|(?!Copyright){_MONTH},? \d{{4}}$"
)
_LONGEST_TITLE = 4  # lines, with the publication
_LONGEST_HEAD = 25  # lines, where no label starts the body


class Article(NamedTuple):
    cells: Record
    date: Date | None  # of its publication, and never that of its loading
    text: str  # its headline and its body


def is_export(top: str) -> bool:
    lines = top.replace("\r", "\n")
    return all(sign.search(lines) for sign in _SIGNS)


def articles(lines: Iterable[str]) -> Iterator[Article]:
    """Part the articles. A cover sheet or a summary of the search has no head, and is none."""
    tidied = (" ".join(line.split()) for line in lines)
    for is_separator, group in groupby(tidied, lambda line: bool(_SEPARATOR.fullmatch(line))):
        if not is_separator and (article := _article(list(group))):
            yield article


def _article(lines: list[str]) -> Article | None:
    text = "\n".join(lines)
    _, *coded = _CODE.split(text)
    if {"HD", "PD", "LP"} <= set(coded[::2]):
        return _from_codes(coded)
    start = next((n for n, line in enumerate(lines, 1) if line.lower() == "body"), 0)
    is_labelled, start = bool(start), start or _after_head(lines)
    if not (head := list(filter(None, lines[: start - is_labelled]))):
        return None
    count = next((n for n, line in enumerate(head) if re.fullmatch(_COUNT, line)), 0)
    fields = {n: field for n, field in enumerate(map(_FIELD.match, head)) if field}
    dated = [n for n in range(count + 1, min(fields, default=len(head))) if _DATE.match(head[n])]
    at = dated[-is_labelled] if dated else 0
    named = {column_key(field[1]): field[2] for field in fields.values()}
    cells = {"author": named.get("byline", ""), "section": named.get("section", "")}
    cells |= _around_date(head[: min(fields, default=len(head))], at, is_labelled)
    body = _LABELS.sub("", _TAIL.split("\n".join(lines[start:]), maxsplit=1)[0])
    date = parse_date(match[0]) if dated and (match := _DATE.match(head[at])) else None
    return Article(cells, date, f"{cells['title']}\n\n{body}")


def _after_head(lines: list[str]) -> int:
    """Where a body without a label starts: after LexisNexis' fields, or Factiva's copyright."""
    top = [n for n, line in enumerate(lines) if line][:_LONGEST_HEAD]
    fields = [n for n in top if (field := _FIELD.match(lines[n])) and field[1].isupper()]
    return 1 + max(fields or [n for n in top if _COPYRIGHT.match(lines[n])][:1], default=-1)


def _around_date(head: list[str], date: int, is_labelled: bool) -> Record:
    """The headline and the publication. Each database has its own places for them."""
    if not date:
        return {"title": "".join(head[:1]) * is_labelled, "publication": ""}
    if is_labelled:  # Many lines before them are a cover sheet's.
        title = head[0 if date <= _LONGEST_TITLE else date - 2 : max(1, date - 1)]
        return {"title": " ".join(title), "publication": head[date - 1] * (date > 1)}
    if not re.fullmatch(_COUNT, head[date - 1]):
        title = [line for line in head[date + 1 :] if not _EDITION.search(line)]
        return {"title": " ".join(title), "publication": head[date - 1]}
    above = head[:date][-_LONGEST_TITLE:-1]  # perhaps a section, the headline, perhaps a byline
    lines = [line for line in above if not _BYLINE.match(line)]
    return {
        "title": next((s for s in lines if s.count(" ") > 2), max(lines, key=len, default="")),
        "author": "".join(_BYLINE.sub("", line) for line in above if _BYLINE.match(line)),
        "publication": "".join(head[date + 1 : date + 2]),
    }


def _from_codes(coded: list[str]) -> Article:
    """Read Factiva's article whose fields have codes."""
    fields: dict[str, str] = {}
    for code, value in zip(coded[::2], coded[1::2], strict=True):
        fields[code] = fields.get(code, "") + value
    names = {"title": "HD", "author": "BY", "publication": "SN", "section": "SE"}
    cells = {name: fields.get(code, "").strip() for name, code in names.items()}
    text = "\n\n".join(fields.get(code, "") for code in ("HD", "LP", "TD"))
    return Article(cells, parse_date(fields["PD"]), text)
