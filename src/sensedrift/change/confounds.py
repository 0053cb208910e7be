"""What other than a change of meaning may be behind a word's score."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from math import inf
from statistics import mode
from typing import NamedTuple

from sensedrift.senses.phrases import CAPITALISED, case_of, phrases_in
from sensedrift.spelling import fold
from sensedrift.text.language.text import CAPITALISES_NOUNS
from sensedrift.text.records import Use

ByPeriod = dict[str, list[Use]]  # the uses of two periods

ENOUGH_USES = 20  # in a period

_SHIFT = 0.3  # of a value's share, and at least three standard errors
_NAMES, _ONE_DOCUMENT, _REPEATS = 0.25, 1 / 3, 0.1  # shares of a period's uses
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
    yield from _shift(sample, Cause.CASE, case_of)
    for key in json.loads(next(iter(sample.values()))[0].origin.metadata):
        if key not in following:
            yield from _shift(sample, Cause.MIX, _metadata(key), key)
    yield from _phrases(sample, language)
    for period, uses in sample.items():
        cases, n = Counter(filter(None, map(case_of, uses))), len(uses)
        names = cases[CAPITALISED]
        if language not in CAPITALISES_NOUNS and names >= max(3, _NAMES * cases.total()):
            yield Confound(Cause.NAME, {period: names / cases.total()})
        documents = Counter((use.origin.document, use.origin.citation) for use in uses)
        (((document, citation), most),) = documents.most_common(1)
        if most >= max(3, _ONE_DOCUMENT * n, _OVER_ITS_SHARE * n / few_documents.get(period, inf)):
            yield Confound(Cause.DOCUMENT, {period: most / n}, document, citation=citation)
        repeats = n - len({(fold(use.token.left), fold(use.token.right)) for use in uses})
        if repeats >= max(2, _REPEATS * n):
            yield Confound(Cause.DUPLICATES, {period: repeats / n})
        if n < ENOUGH_USES:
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


def _phrases(sample: ByPeriod, language: str) -> Iterator[Confound]:
    """Give each period's commonest name or set phrase."""
    phrases = phrases_in([use.in_period(p) for p, uses in sample.items() for use in uses], language)
    for period in sample:
        if phrase := next((phrase for phrase in phrases if phrase.period == period), None):
            cause = Cause.NAME_PART if phrase.is_name else Cause.PHRASE
            yield Confound(cause, {period: phrase.share}, phrase.words)


def _metadata(key: str) -> Callable[[Use], str]:
    return lambda use: use.origin.written(key)
