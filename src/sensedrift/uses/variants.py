"""Spellings in a corpus that a target misses by one letter, such as *Thür* for *Tür*."""

import re
import unicodedata
from collections import defaultdict

import pandas as pd

from sensedrift.config.sources import Target
from sensedrift.text.language.letters import is_letters, match_key
from sensedrift.text.language.text import Language

_SHORTEST = 3
_OLD_LETTERS = str.maketrans("yjvc", "iiuk")


def near_spellings(
    targets: list[Target], lemmas: pd.Series, language: Language
) -> dict[str, dict[str, int]]:
    """By target, its near `lemmas` that may be the same word, with counts, commonest first."""
    targets_near, code = defaultdict(set), language.code
    for target in targets:
        for spelling in (s for s in target.spellings if len(s) >= _SHORTEST):
            for key in _less_a_letter(_sound(spelling)):
                targets_near[key].add(target.name)
    by_name = {target.name: target.spellings for target in targets}
    near: dict[str, dict[str, int]] = defaultdict(dict)
    for lemma, count in lemmas[lemmas > 0].sort_values(ascending=False, kind="stable").items():
        keys = _less_a_letter(_sound(lemma)) if is_letters(lemma) and len(lemma) < 50 else set()
        for name in {name for key in keys & targets_near.keys() for name in targets_near[key]}:
            known = by_name[name]
            likely = _sound(lemma) in map(_sound, known) or not language.lemma(lemma)
            likely = likely or lemma in (language.token(word).lemma for word in known)
            if likely and match_key(lemma, code) not in (match_key(word, code) for word in known):
                near[name][lemma] = int(count)
    return near


def _sound(word: str) -> str:
    """Strip a word of accents, and merge the letters in which old spellings differ most."""
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word.casefold()))
    return letters.replace("th", "t").translate(_OLD_LETTERS)


def _less_a_letter(word: str) -> set[str]:
    """The word and its deletions. Two share one if a letter is added, dropped, changed or moved."""
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}
