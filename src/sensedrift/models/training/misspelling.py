"""Text as an old printer or a scanner might have spelled it."""

import re

import numpy as np

# Habits of early print in Latin and Cyrillic letters, and then the usual confusions of OCR.
_HABITS = """
    v>w w>v u>v v>u u>w i>j j>i i>y y>i i>ij ii>ij ei>ey ie>i k>c k>ck k>ch ks>x c>k t>th t>d t>dt
    d>dh d>t g>gh g>k b>p f>ff f>ph s>ss s>z ss>ß ß>ss z>tz z>c ts>tz n>nn m>mb l>ll ll>l tt>t
    nn>n mm>m ss>s kk>k aa>a ee>e uu>u oo>o a>aa e>ee eh>e ah>a oh>o ä>e ä>æ ä>aͤ ö>oͤ ü>uͤ ö>ø å>aa
    е>ѣ и>і ф>ѳ ,>/
    s>f e>c n>u u>n m>rn h>b l>1 i>l
"""
_RULES = [rule.split(">") for rule in _HABITS.split()]
_IN_FORCE = 0.15  # of the rules, in one text
_APPLIED = 0.5  # of the places where one of those fits
_UNCAPITALISED = 0.15  # of the texts


def misspelled(parts: list[str], rng: np.random.Generator) -> list[str]:
    """Respell the parts of a text by some rules drawn at random."""
    rules = dict(_RULES[n] for n in np.flatnonzero(rng.random(len(_RULES)) < _IN_FORCE))
    pattern = re.compile("|".join(sorted(rules, key=len, reverse=True)) or "(?!)")

    def respelled(match: re.Match[str]) -> str:
        return rules[match[0]] if rng.random() < _APPLIED else match[0]

    recased = str.lower if rng.random() < _UNCAPITALISED else str
    return [pattern.sub(respelled, recased(part)) for part in parts]
