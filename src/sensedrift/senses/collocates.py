"""The words that keep a sense's company."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.special import xlogy

from sensedrift.spelling import strip_pos
from sensedrift.text.language.function_words import CLOSED_CLASSES
from sensedrift.text.language.letters import is_letters
from sensedrift.text.records import Use

_WINDOW = 5  # tokens on each side
_MOST, _FEWEST = 6, 3


class Collocates:
    """The words near some uses, against all the other text in the word's sentences.

    That needs no corpus, and leaves out what is common everywhere, in any language.
    """

    def __init__(self, uses: list[Use], language: str) -> None:
        closed = CLOSED_CLASSES.get(language)
        self._common = closed.function_words if closed else frozenset()
        self._near, self._all = [], Counter[str]()
        for lemmas in (use.lemma for use in uses):
            left, right = strip_pos(lemmas.left).split()[::-1], strip_pos(lemmas.right).split()
            near = sorted([*enumerate(left[:_WINDOW]), *enumerate(right[:_WINDOW])])
            self._near.append(self._words((word for _, word in near), lemmas.word))
            self._all.update(self._words(left + right, lemmas.word))

    def of(self, rows: Iterable[int]) -> list[dict[str, Any]]:
        """Rank the collocates by Dunning's G². Words seen once only fill up a short list."""
        here = Counter(word for row in rows for word in self._near[row])
        counts, totals = np.array(list(here.values())), np.array([self._all[w] for w in here])
        ratios = log_likelihood(counts, here.total(), totals, self._all.total())
        ranked = sorted(zip(here, ratios, strict=True), key=lambda w: (here[w[0]] < 2, -w[1]))
        words = [{"word": w, "uses": here[w], "log_likelihood": g} for w, g in ranked if g >= 0]
        return words[: np.clip(sum(row["uses"] > 1 for row in words), _FEWEST, _MOST)]

    def _words(self, lemmas: Iterable[str], target: str) -> list[str]:
        """The distinct content words among a use's lemmas, without the target."""
        words = (word for word in dict.fromkeys(lemmas) if is_letters(word, 3))
        return [word for word in words if word.lower() not in self._common and word != target]


def log_likelihood(here: np.ndarray, size: int, everywhere: np.ndarray, total: int) -> np.ndarray:
    """G² of a word's count among `size` of the `total`. It is negative where the word is rarer."""
    cells = here, size - here, everywhere - here, total - size - everywhere + here
    margins = size, total - size, everywhere, total - everywhere
    ratio = sum(xlogy(n, n) for n in (*cells, total)) - sum(xlogy(n, n) for n in margins)
    return np.asarray(2 * np.maximum(ratio, 0) * np.sign(here * total - size * everywhere))
