"""Project Gutenberg's header and licence, which are no part of a book."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from sensedrift.text.language.markup import unescaped

_LONGEST_HEADER = 600  # lines
_BOOK_STARTS = re.compile(r"(?i)\W*(start of (th\w+ )?project gutenberg|end\W*the small print)")
_BOOK_ENDS = re.compile(r"(?i)\W*end of (th\w+ )?project gutenberg")
_MARK = re.compile(r"(?i)\*{3} ?(?:start|end) of (?:th\w+ )?project gutenberg[^*]{0,300}\*{3}")


def book_lines(lines: Iterator[str], repairs: Counter[str]) -> Iterator[str]:
    """The lines between the header and the licence, where there are such."""
    top = list(islice(lines, _LONGEST_HEADER))
    start = max((n for n, line in enumerate(top, 1) if _BOOK_STARTS.match(line)), default=0)
    removed = bool(start)
    for line in chain(top[start:], lines):
        if _BOOK_ENDS.match(line):
            removed = True
            break
        yield line
    repairs["Project Gutenberg's notices removed"] += removed


def without_notices(text: str, repairs: Counter[str]) -> str:
    """The same for a table's cell, which may have lost its line breaks."""
    if "Gutenberg" not in text and "GUTENBERG" not in text:
        return text
    parted = _MARK.sub(
        lambda mark: "\n" + " ".join(mark[0].split()) + "\n", unescaped(text, repairs)
    )
    return "".join(book_lines(iter(parted.splitlines(keepends=True)), repairs))
