"""The words that keep a sense's company."""

from collections import Counter, defaultdict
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

    def __init__(self, language: str) -> None:
        self._language, self._all = language, Counter[str]()
        self._near = defaultdict[tuple[int, str | None], Counter[str]](Counter)

    def add(self, uses: Iterable[Use], senses: Iterable[int]) -> None:
        """Count the words around these uses, by their sense and period."""
        for use, sense in zip(uses, senses, strict=True):
            near = self._around(use, _WINDOW)
            for period in {None, use.period}:
                self._near[sense, period].update(near)
            self._all.update(self._around(use, None))

    def by_period(self, sense: int, periods: Iterable[str]) -> list[dict[str, Any]]:
        """List a sense's collocates in all its uses, which have no period, and in each period."""
        ranked = {period: self._ranked(self._near[sense, period]) for period in (None, *periods)}
        return [{"period": period} | word for period, words in ranked.items() for word in words]

    def of(self, uses: Iterable[Use]) -> list[dict[str, Any]]:
        """List the collocates of some of the uses that were added."""
        return self._ranked(Counter(word for use in uses for word in self._around(use, _WINDOW)))

    def _ranked(self, here: Counter[str]) -> list[dict[str, Any]]:
        """Rank the collocates by Dunning's G². Words seen once only fill up a short list."""
        counts, totals = np.array(list(here.values())), np.array([self._all[w] for w in here])
        ratios = log_likelihood(counts, here.total(), totals, self._all.total()).tolist()
        ranked = sorted(zip(here, ratios, strict=True), key=lambda w: (here[w[0]] < 2, -w[1]))
        words = [{"word": w, "uses": here[w], "log_likelihood": g} for w, g in ranked if g >= 0]
        return words[: np.clip(sum(row["uses"] > 1 for row in words), _FEWEST, _MOST)]

    def _around(self, use: Use, window: int | None) -> list[str]:
        """The distinct content words among a use's lemmas, the nearest first, without its own."""
        left, right = strip_pos(use.lemma.left).split()[::-1], strip_pos(use.lemma.right).split()
        near = (word for _, word in sorted([*enumerate(left[:window]), *enumerate(right[:window])]))
        return [word for word in content_words(near, self._language) if word != use.lemma.word]


def content_words(lemmas: Iterable[str], language: str) -> list[str]:
    """The distinct ones among the lemmas."""
    closed = CLOSED_CLASSES[language].function_words if language in CLOSED_CLASSES else ()
    return [w for w in dict.fromkeys(lemmas) if is_letters(w, 3) and w.lower() not in closed]


def log_likelihood(here: np.ndarray, size: int, everywhere: np.ndarray, total: int) -> np.ndarray:
    """G² of a word's count among `size` of the `total`. It is negative where the word is rarer."""
    cells = here, size - here, everywhere - here, total - size - everywhere + here
    margins = size, total - size, everywhere, total - everywhere
    ratio = sum(xlogy(n, n) for n in (*cells, total)) - sum(xlogy(n, n) for n in margins)
    return np.asarray(2 * np.maximum(ratio, 0) * np.sign(here * total - size * everywhere))
