"""When a TEI document's text was written. Its header also dates people, editions and files."""

from collections.abc import Iterator

from lxml.etree import _Element as Element

from sensedrift.text.dates import parse_date
from sensedrift.text.records import Date

_EVENTS = "@type='written' or @type='premiere' or @type='print'"
_SOURCES = (  # A note, a play's setting or a quoted letter counts only if there is nothing else.
    "teiHeader//sourceDesc//date[not(ancestor::note)] | teiHeader//creation//date"
    " | teiHeader//origDate"
    " | teiHeader//correspAction[@type='sent']//date | text/front//docDate"
    f" | .//listEvent//event[{_EVENTS}] | .//listEvent//event[{_EVENTS}]/date",
    ".//setting//date | .//docDate | .//origDate | teiHeader//sourceDesc//date",
)
_OF_OTHERS = (
    *("author", "editor", "respStmt", "name", "persName", "person", "birth", "death", "org"),
    *("title", "series", "seriesStmt", "relatedItem", "publisher", "provenance", "acquisition"),
)
_OTHER_TYPES = ("birth", "death", "digit", "access", "download", "retriev")
_OF_THE_WORK = ("written", "premiere", "print", "firstEdition")


def date_of(text: Element) -> Date | None:
    """The earliest date of the work. Any later one is an edition's."""
    return _earliest(text)[0]


def day_of(text: Element) -> str:
    """The same as it is written, which for a sitting is such as 2018-02-12."""
    return _earliest(text)[1]


def bounds(element: Element) -> tuple[str, str]:
    """The first and the last date that an element's attributes give."""
    when = _attribute(element, "when")
    return (
        when or _attribute(element, "from") or _attribute(element, "notBefore"),
        when or _attribute(element, "to") or _attribute(element, "notAfter"),
    )


def _attribute(element: Element, name: str) -> str:
    return str(element.get(name) or element.get(f"{name}-iso", "")).strip()


def _earliest(text: Element) -> tuple[Date | None, str]:
    for path in _SOURCES:
        dated = [(date, day) for day in _written(text, path) if (date := parse_date(day))]
        if dated:  # Of a year and a range that holds it, the year.
            return min(dated, key=lambda pair: (pair[0].last_year, -(pair[0].year or 0)))
    return None, ""


def _written(text: Element, path: str) -> Iterator[str]:
    for date in filter(_is_of_the_work, text.xpath(path)):
        if bool(_attribute(date, "notBefore")) == bool(_attribute(date, "notAfter")):
            in_words = date.xpath("string()") * (date.tag != "event")
            yield " to ".join(dict.fromkeys(filter(None, bounds(date)))) or in_words


def _is_of_the_work(date: Element) -> bool:
    types = [element.get("type", "") for element in (date, *date.iterancestors())]
    if next(date.iterancestors(*_OF_OTHERS), None) is not None:
        return False
    is_other = any(kind.lower().startswith(_OTHER_TYPES) for kind in types)
    return not is_other or any(kind in _OF_THE_WORK for kind in types[:2])
