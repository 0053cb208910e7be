"""Which columns of a vertical text hold the lemma and the tag. Each corpus has its own order."""

import re
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from sensedrift.text.language.tags import is_universal

NO_LEMMA = ("", "<unknown>", "_", "|", "--")

_MOST_COLUMNS, _MOST_ROWS = 8, 1000  # that are looked at
_ALIKE = 40  # of 100, on average. Lemmas have about 90, and tags under 15.
_FEW_ROWS = 50
_CLASS = re.compile(r".-[a-z]$")
_SENTENCE = re.compile(r"(?m)^\s*<(?:s|sentence)[ >]")


class Layout(NamedTuple):
    """The numbers of the columns. The form is in the first."""

    lemma: int | None
    tag: int | None
    ends_in_class: bool  # whether the lemmas do, as `cheval-n`
    has_more: bool  # whether there are further columns, such as the syntax
    marks_sentences: bool

    @property
    def width(self) -> int:
        return 1 + max(self.lemma or 1, self.tag or 1)


def layout_of(top: str) -> Layout:
    """Tell the layout from a file's first lines."""
    lines = (
        line.rstrip(" ").split("\t")[:_MOST_COLUMNS] for line in top.splitlines() if line[:1] != "<"
    )
    rows = [cells for cells in lines if cells[0].strip()]
    rows = ([cells for cells in rows if cells[0].isalpha()] or rows)[:_MOST_ROWS]
    width = max(map(len, rows), default=1)
    forms, *others = ([cells[n] if n < len(cells) else "" for cells in rows] for n in range(width))
    columns = {n: cells for n, cells in enumerate(others, 1) if _is_text(cells)}
    with_class = {n for n, cells in columns.items() if _share(map(_CLASS.search, cells)) > 0.8}
    bare = {n: [c[:-2] for c in columns[n]] if n in with_class else columns[n] for n in columns}
    alike = [n for n, cells in bare.items() if _likeness(forms, cells) > _ALIKE]

    def simplicity(n: int) -> tuple[int, int]:
        """Beside a normalised or lower-case form, the lemma has fewer values, and differs more."""
        lower = [cell.lower() for cell in bare[n]]
        return len(set(lower)), sum(a.lower() == b for a, b in zip(forms, lower, strict=True))

    def tagginess(n: int) -> tuple[bool, bool]:
        capitals = (cell.isascii() and cell[:1].isupper() for cell in columns[n])
        return _share(map(is_universal, columns[n])) > 0.5, _share(capitals) > 0.8

    rest = [n for n in columns if n not in alike]
    lemma, tag = min(alike, key=simplicity, default=None), max(rest, key=tagginess, default=None)
    if not lemma and len(rows) < _FEW_ROWS:  # A few lemmas may all be unlike their forms.
        lemma = next((n for n in rest if n != tag and n < 3), None)
    return Layout(lemma, tag, lemma in with_class, width > 3, bool(_SENTENCE.search(top)))


def _share(flags: Iterable[object]) -> float:
    return fmean(map(bool, flags))


def _is_text(cells: list[str]) -> bool:
    """Whether a column holds more than numbers and blanks."""
    return _share(cell.isdecimal() for cell in cells) < 0.9 and bool({*cells} - {*NO_LEMMA, "-"})


def _likeness(forms: list[str], cells: list[str]) -> float:
    pairs = [(a, b) for a, b in zip(forms, cells, strict=True) if b not in NO_LEMMA]
    return fmean(ratio(form.lower(), cell.lower()) for form, cell in pairs)
