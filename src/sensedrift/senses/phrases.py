"""Names and set phrases, whose rise says nothing of the word's own meaning."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import compress
from statistics import mode
from typing import NamedTuple

import numpy as np

from sensedrift.models.vectors import Flags, Labels
from sensedrift.spelling import fold
from sensedrift.text.language.function_words import CLOSED_CLASSES
from sensedrift.text.language.text import CAPITALISES_NOUNS
from sensedrift.text.records import Use

CAPITALISED, LOWER_CASE = "capitalised", "lower case"

_LONGEST_WORD = 50
_SHORT = 3  # letters. Without a list of function words, such a word is taken for one.
_FEWEST = 5  # uses of a phrase in a period
_IN_A_NAME, _IN_A_PHRASE = 0.1, 0.4  # shares of a period's uses
_RISE = 4  # times as common as in another period
_ALL_BUT = 0.9  # of a sense's uses, for it to be one phrase however rare it is
_FEWEST_NAMES = 3  # uses of a sense


class Phrase(NamedTuple):
    """The word with one neighbour, as in *White House*."""

    words: str
    is_name: bool
    period: str  # in which it stands out
    share: float  # of that period's uses
    members: Flags  # the uses that have it, in any letter case


def phrases_in(uses: Sequence[Use], language: str) -> list[Phrase]:
    """Find those that fill much of a period and are rare in another, the commonest first."""
    periods, written = np.array([use.period for use in uses], object), defaultdict(list)
    sizes = {period: n for period, n in Counter(periods).items() if n >= _FEWEST}
    for row, use in enumerate(uses):
        for words in _pairs(use, language):
            written[fold(words)].append((row, words))
    phrases = []
    for pairs in (pairs for pairs in written.values() if len(pairs) >= _FEWEST):
        members = np.isin(np.arange(len(uses)), [row for row, _ in pairs])
        names = [pair for pair in pairs if _is_name(pair[1], language)]
        for some, least in (names, _IN_A_NAME), (pairs, _IN_A_PHRASE):
            counts = Counter(periods[sorted({row for row, _ in some})])
            shares = {period: counts[period] / size for period, size in sizes.items()}
            for period, share in shares.items():
                if counts[period] >= _FEWEST and share >= max(least, _RISE * min(shares.values())):
                    words = mode(words for _, words in some)
                    phrases.append(Phrase(words, some is names, period, share, members))
    return sorted(phrases, key=lambda phrase: -phrase.share)


def in_phrases(uses: Sequence[Use], language: str) -> Flags:
    members = [phrase.members for phrase in phrases_in(uses, language)]
    return np.any([np.zeros(len(uses), bool), *members], axis=0)


def set_aside(
    uses: Sequence[Use], senses: Labels, language: str, users: Collection[int] = ()
) -> dict[int, str]:
    """Give the senses that are mostly a name or a set phrase, each with its commonest wording.

    A sense is one of names if most of its uses have a capital, and most of the other uses do not.
    The `users` own senses are never set aside.
    """
    phrases = phrases_in(uses, language)
    phrased, cases = in_phrases(uses, language), np.array(list(map(case_of, uses)), object)
    named = cases == CAPITALISED
    pairs = [list(_pairs(use, language)) for use in uses]
    named |= np.array([any(_is_name(words, language) for words in some) for some in pairs], bool)
    told, wordings = (named | (cases == LOWER_CASE)) & (senses >= 0), {}
    for sense in np.setdiff1d(senses, [-1, *users]).tolist():
        members = senses == sense
        inside, outside = named[told & members], named[told & ~members]
        is_told = min(len(inside), len(outside)) >= _FEWEST_NAMES
        if phrased[members].mean() > 0.5:
            wordings[sense] = max(phrases, key=lambda p: (p.members & members).sum()).words
        elif phrase := _sole_phrase(pairs, members):
            wordings[sense] = phrase
        elif is_told and inside.mean() > 0.5 > outside.mean() and language not in CAPITALISES_NOUNS:
            wordings[sense] = mode(use.token.word for use in compress(uses, members & named))
    return wordings


def _sole_phrase(pairs: list[list[str]], members: Flags) -> str | None:
    """Give the phrase that nearly all the members have, unless most of the word's uses have it."""
    if not (written := [words for some in compress(pairs, members) for words in some]):
        return None
    commonest = mode(map(fold, written))
    has = np.array([commonest in map(fold, some) for some in pairs])
    if has[members].sum() < max(_FEWEST, _ALL_BUT * members.sum()) or has.mean() > 0.5:
        return None
    return mode(words for words in written if fold(words) == commonest)


def case_of(use: Use) -> str:
    """Name the word's case, or "" unless it follows another word: only there does it tell."""
    if not use.token.left.rstrip()[-1:].isalnum():
        return ""
    return CAPITALISED if use.token.word[:1].isupper() else LOWER_CASE


def _is_name(words: str, language: str) -> bool:
    return words.istitle() and language not in CAPITALISES_NOUNS


def _pairs(use: Use, language: str) -> Iterator[str]:
    """The word with each neighbour that is no function word."""
    token, closed = use.token, CLOSED_CLASSES.get(language)
    before = re.search(r"(?<!\S)([^\W\d]+) $", token.left[-_LONGEST_WORD:])
    after = re.match(r" ([^\W\d]+)", token.right)
    lemmas = use.lemma.left.split()[-1:], use.lemma.right.split()[:1]
    for match, step, lemma in zip((before, after), (1, -1), lemmas, strict=True):
        if match and (closed or len(match[1]) > _SHORT):
            spellings = {word.lower() for word in (match[1], *lemma)}
            if not (closed and spellings & closed.function_words):
                yield " ".join([match[1], token.word][::step])
