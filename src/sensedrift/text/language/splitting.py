"""Propose a compound's modifier and head, from its spelling or the lemmatiser's dictionary."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from sensedrift.text.language.text import Language

# What can stand between the two, as in Recht-s-streit and Sonne-n-blume. The commonest come first.
_LINKS = ("s", "n", "en", "es", "e", "er", "ens")
# What the modifier can have lost, as in Schul(e)-haus and Trag(en)-fähigkeit.
_DROPPED = ("e", "en", "n")


class Split(NamedTuple):
    modifier: str
    head: str


def splits(word: str, language: Language) -> list[Split]:
    """The ways to read a word as a compound, the likeliest first."""
    if len(parts := re.split(r"[ -]+(?=[^ -]+$)", word)) == 2:
        return [Split(modifier_of(parts[0], language), parts[1])]
    candidates = []
    for cut in range(3, len(word) - 1):
        if head := language.noun(word[cut:]):
            for doubt, modifier in _modifiers(word[:cut], language):
                # Short words turn up by chance, so of two sound splits the evener is likelier.
                shorter = min(len(head), cut)
                candidates.append((doubt - min(shorter, 5), cut, Split(modifier, head)))
    return list(dict.fromkeys(split for *_, split in sorted(candidates)))


def propose(word: str, language: Language) -> Split | None:
    """The likeliest split of a known compound, whose modifier need not be a known word."""
    heads = ((cut, language.noun(word[cut:])) for cut in range(3, len(word) - 3))
    guesses = (Split(word[:cut], head) for cut, head in heads if head)
    return next(chain(splits(word, language), guesses), None)


def modifier_of(written: str, language: Language) -> str:
    """The word behind a compound's first part."""
    if language.code == "en":
        return written
    return min(_modifiers(written, language), default=(0, written))[1]


def _modifiers(written: str, language: Language) -> Iterator[tuple[float, str]]:
    """The words that a compound's first part can stand for, each with how doubtful that is."""
    links = [""] if language.code == "en" else ["", *_LINKS]
    for rank, link in enumerate(links):
        stem = written.removesuffix(link)
        if written.endswith(link) and len(stem) > 2 and (noun := language.noun(stem)):
            yield rank / 100, noun
    lemma = language.lemma(written.capitalize()) or language.lemma(written.lower())
    if lemma:
        yield 0.5, lemma
    for ending in _DROPPED if language.code != "en" else ():
        if whole := language.noun(written + ending) or language.lemma(written.lower() + ending):
            yield 1, whole
