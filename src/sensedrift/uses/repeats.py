"""A reprint, a running head or a formula counts once in a sample, even with errors of OCR."""

import re

from rapidfuzz import fuzz, process

from sensedrift.marked import Marked
from sensedrift.text.records import Use

_WINDOW = 80  # characters on each side
_ALIKE = 88  # of 100. Two copies with 3% of wrong letters each have about 94.
_MISREAD = 60  # A word that is less like any of the other text's is another word.
_SHORT = 45  # characters. Below that, one other letter makes another sentence.
_WORDS_A_CHANGE = 12


def first_distinct(uses: list[Use], limit: int) -> tuple[list[Use], int]:
    """The first uses that repeat none before them, and how many were passed over."""
    kept: list[Use] = []
    texts: list[str] = []
    copies = 0
    for use in uses:
        if len(kept) == limit:
            break
        text = _compared(use.token)
        cutoff = _ALIKE if len(text) >= _SHORT else 100
        alike = process.extract_iter(text, texts, scorer=fuzz.ratio, score_cutoff=cutoff)
        if any(_same_words(text, b) and _same_place(use.token, kept[n].token) for b, _, n in alike):
            copies += 1
        else:
            texts.append(text)
            kept.append(use)
    return kept, copies


def _compared(use: Marked) -> str:
    """The text to compare, less a page number at either end: a running head has no full stop."""
    text = (use.left[-_WINDOW:] + use.word + use.right[:_WINDOW]).lower()
    return " ".join(text.strip(" 0123456789").split())


def _same_words(first: str, second: str) -> bool:
    words, earlier = (re.findall(r"[^\W\d]+", text) for text in (first, second))
    new, gone = set(words) - set(earlier), list(set(earlier) - set(words))
    changed = sum(
        not process.extractOne(word, gone, scorer=fuzz.ratio, score_cutoff=_MISREAD)
        for word in new
        if len(word) > 2
    )
    return changed <= len(words) // _WORDS_A_CHANGE


def _same_place(a: Marked, b: Marked) -> bool:
    """Whether the targets stand at the same place. A copy may start or end elsewhere."""
    if a.text == b.text:
        return a.start == b.start
    sides = (a.left[-_WINDOW:], b.left[-_WINDOW:]), (a.right[:_WINDOW], b.right[:_WINDOW])
    return any(fuzz.ratio(x.lower(), y.lower()) >= _ALIKE - 15 for x, y in sides)
