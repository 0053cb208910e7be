"""What other than a change of meaning may be behind a word's score."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import permutations
from math import inf
from statistics import mode
from typing import NamedTuple

from sensedrift.spelling import fold
from sensedrift.text.language.function_words import CLOSED_CLASSES
from sensedrift.text.language.text import CAPITALISES_NOUNS
from sensedrift.text.records import Use

ByPeriod = dict[str, list[Use]]  # the uses of two periods

_FEW_USES = 20
_LONGEST_WORD = 50
_SHIFT = 0.3  # of a value's share, and at least three standard errors
_NAMES, _ONE_DOCUMENT, _REPEATS = 0.25, 1 / 3, 0.1  # shares of a period's uses
_IN_A_NAME, _IN_A_PHRASE = 0.1, 0.4  # likewise, and at least five uses
_RISE = 4  # times as common as in the other period
_OVER_ITS_SHARE = 1.5  # Among few documents, each has a large share.


class Cause(StrEnum):
    FORM = "word form"
    CASE = "capitalisation"
    MIX = "mix"  # of a metadata column's values
    NAME_PART = "part of a name"
    PHRASE = "fixed phrase"
    NAME = "perhaps a name"
    DOCUMENT = "one document"
    DUPLICATES = "duplicates"
    FEW_USES = "few uses"


class Confound(NamedTuple):
    cause: Cause
    amounts: dict[str, float]  # by period: a share of the uses, or the number of a few
    subject: str = ""  # the form, value, phrase or document
    column: str = ""
    citation: str = ""  # of the document


def as_cell(confounds: Iterable[Confound]) -> str | None:
    """Encode confounds for a table, from which `in_cell` gives them back."""
    return json.dumps(listed) if (listed := list(confounds)) else None


def in_cell(cell: object) -> list[Confound]:
    rows = json.loads(cell) if isinstance(cell, str) else []
    return [Confound(Cause(cause), *rest) for cause, *rest in rows]


def confounds(
    sample: ByPeriod, language: str, few_documents: dict[str, int], following: Sequence[str] = ()
) -> Iterator[Confound]:
    """Find the confounds in two periods' uses.

    `few_documents` are the periods whose whole text is only a few documents, and how many.
    The columns `following` the periods would shift for any word.
    """
    yield from _shift(sample, Cause.FORM, lambda use: use.token.word)
    yield from _shift(sample, Cause.CASE, _case)
    for key in json.loads(next(iter(sample.values()))[0].origin.metadata):
        if key not in following:
            yield from _shift(sample, Cause.MIX, _metadata(key), key)
    yield from _phrase(sample, language)
    for period, uses in sample.items():
        cases, n = Counter(filter(None, map(_case, uses))), len(uses)
        names = cases["capitalised"]
        if language not in CAPITALISES_NOUNS and names >= max(3, _NAMES * cases.total()):
            yield Confound(Cause.NAME, {period: names / cases.total()})
        documents = Counter((use.origin.document, use.origin.citation) for use in uses)
        (((document, citation), most),) = documents.most_common(1)
        if most >= max(3, _ONE_DOCUMENT * n, _OVER_ITS_SHARE * n / few_documents.get(period, inf)):
            yield Confound(Cause.DOCUMENT, {period: most / n}, document, citation=citation)
        repeats = n - len({(fold(use.token.left), fold(use.token.right)) for use in uses})
        if repeats >= max(2, _REPEATS * n):
            yield Confound(Cause.DUPLICATES, {period: repeats / n})
        if n < _FEW_USES:
            yield Confound(Cause.FEW_USES, {period: n})


def _shift(
    sample: ByPeriod, cause: Cause, value: Callable[[Use], str], column: str = ""
) -> Iterator[Confound]:
    """Name the value whose share moves most, if it moves far. An empty value is unknown."""
    written = [list(filter(None, map(value, uses))) for uses in sample.values()]
    early, late = (Counter(map(fold, side)) for side in written)
    if not (early and late):
        return
    m, n = early.total(), late.total()
    moves = {name: late[name] / n - early[name] / m for name in sorted(early | late)}
    name = max(moves, key=lambda name: (round(abs(moves[name]), 6), moves[name]))
    share = (early[name] + late[name]) / (m + n)
    if abs(moves[name]) >= max(_SHIFT, 3 * (share * (1 - share) * (1 / m + 1 / n)) ** 0.5):
        a, b = sample
        shown = mode(text for side in written for text in side if fold(text) == name)
        yield Confound(cause, {a: early[name] / m, b: late[name] / n}, shown, column)


def _phrase(sample: ByPeriod, language: str) -> Iterator[Confound]:
    """The commonest pair of the word and a neighbour that is all but missing from one period."""
    written, pairs = {}, {}
    for period, uses in sample.items():
        written[period] = [pair for use in uses for pair in _pairs(use, language)]
        pairs[period] = Counter((fold(words), is_name) for words, is_name in written[period])
    for period, other in permutations(sample):
        for (words, is_name), count in pairs[period].most_common():
            share, before = count / len(sample[period]), pairs[other][words, is_name]
            stands_out = share >= _RISE * before / len(sample[other])
            if count >= 5 and share >= (_IN_A_NAME if is_name else _IN_A_PHRASE) and stands_out:
                shown = mode(w for w, n in written[period] if (fold(w), n) == (words, is_name))
                yield Confound(Cause.NAME_PART if is_name else Cause.PHRASE, {period: share}, shown)
                break


def _pairs(use: Use, language: str) -> Iterator[tuple[str, bool]]:
    """The word with each neighbour that is no function word, and whether both have a capital."""
    token, closed = use.token, CLOSED_CLASSES.get(language)
    before = re.search(r"(?<!\S)([^\W\d]+) $", token.left[-_LONGEST_WORD:])
    after = re.match(r" ([^\W\d]+)", token.right)
    for match, step in (before, 1), (after, -1):
        if not match:
            continue
        is_closed = match[1].lower() in closed.function_words if closed else len(match[1]) < 4
        if not is_closed:
            words = " ".join([match[1], token.word][::step])
            yield words, words.istitle() and language not in CAPITALISES_NOUNS


def _metadata(key: str) -> Callable[[Use], str]:
    return lambda use: use.origin.written(key)


def _case(use: Use) -> str:
    """Name the word's case, or "" unless it follows another word: only there does it tell."""
    word = use.token.word
    if not use.token.left.rstrip()[-1:].isalnum():
        return ""
    return "capitalised" if word[:1].isupper() else "lower case"
