"""Find a labelled use again by its words, when the text has shifted or been cleaned."""

from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

import numpy as np
import regex
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from sensedrift.senses.corrections.labels import Quote
from sensedrift.spelling import letters_of
from sensedrift.text.language.text import Language, has_dictionary
from sensedrift.text.records import Use

_WORD = regex.compile(r"\p{Han}|[\p{L}\p{M}\p{N}--\p{Han}]+", regex.V1)
_LETTERS, _WORDS = 100, 15  # that are compared, on each side
_NEAR, _WORTH_A_LOOK = 20, 65  # letters on a side; how alike they are, in per cent
_FEWEST_WORDS = 4  # that a changed sentence must share
_LONG = 6  # letters of a word that may have two spellings in a dictionary
_AT_ONCE = 2000  # uses

Rank = tuple[bool, bool, bool]  # whether the letters, the document and the id are the same
_SURE = (True, True, True)


class Reference(NamedTuple):
    use_id: str
    quote: Quote | None  # Without one, the id is taken at its word.


class Search:
    """Keeps the best match for each reference, among the uses of a word that it is offered."""

    def __init__(self, references: list[Reference], language: Language) -> None:
        self._references, self._language = references, language
        self._best: dict[Reference, tuple[Rank, dict[str, Use]]] = {}

    @property
    def unsure(self) -> list[Reference]:
        """The references that are not yet found under their own ids."""
        return [ref for ref in self._references if self._best.get(ref, ((), {}))[0] != _SURE]

    def candidates(self, reference: Reference) -> list[Use]:
        """The uses that match best. More than one means that nothing tells them apart."""
        return list(self._best[reference][1].values()) if reference in self._best else []

    def by_id(self, uses: Iterable[Use]) -> None:
        with_id = {use.id: use for use in uses}
        for reference in self.unsure:
            use, quote = with_id.get(reference.use_id), reference.quote
            if use and is_exact(quote, Quote.of(use)):
                is_there = not quote or quote.document in ("", use.origin.document)
                self._keep(reference, (True, is_there, True), use)

    def by_words(self, uses: Iterable[Use]) -> None:
        wanted = [(ref, ref.quote) for ref in self.unsure if ref.quote]
        ours, exact, uses = [_letters(quote) for _, quote in wanted], defaultdict(list), iter(uses)
        for number, letters in enumerate(ours):
            exact[letters].append(number)
        while wanted and (batch := list(islice(uses, _AT_ONCE))):
            quotes = list(map(Quote.of, batch))
            theirs = list(map(_letters, quotes))
            near = _are_near(theirs, ours, 0) | _are_near(theirs, ours, 2)
            for use, seen, letters, flags in zip(batch, quotes, theirs, near, strict=True):
                for number in {*exact.get(letters, []), *np.flatnonzero(flags).tolist()}:
                    reference, quote = wanted[number]
                    rank = letters == ours[number], quote.document == seen.document
                    has_id = use.id == reference.use_id
                    is_there = rank[1] or has_id or quote.year in ("", seen.year)
                    if is_there and (rank[0] or _are_alike(quote, seen, self._language)):
                        self._keep(reference, (*rank, has_id), use)

    def _keep(self, reference: Reference, rank: Rank, use: Use) -> None:
        best, uses = self._best.setdefault(reference, (rank, {}))
        if rank > best:
            self._best[reference] = rank, {use.id: use}
        elif rank == best and len(uses) < 2:
            uses[use.id] = use


def is_exact(a: Quote | None, b: Quote | None) -> bool:
    """Whether nothing tells their letters apart."""
    return not (a and b) or _letters(a) == _letters(b)


def _are_alike(a: Quote, b: Quote, language: Language) -> bool:
    """Whether they differ only by spelling, by scraps such as page numbers, and at their ends."""
    shared = respelled = added = length = 0
    for ours, theirs, step in zip(_outwards(a), _outwards(b), (-1, 1), strict=True):
        length += len(ours)
        matcher = SequenceMatcher(
            None, list(map(letters_of, ours)), list(map(letters_of, theirs)), False
        )
        for change, i, j, k, m in matcher.get_opcodes():
            old, new = ours[i:j], theirs[k:m]
            if change == "equal":
                shared += len(old)
                continue
            if (j, m) == (len(ours), len(theirs)):  # One of them may go on, or be cut short.
                old, new = old[: len(new)], new[: len(old)]
                if not old or (i >= _WORDS // 2 and _is_cut(old, new, step)):
                    continue
            if old and new and _is_respelled(old[::step], new[::step], language):
                respelled += len(old)
            elif (old and new) or any(_is_word(word, language) for word in old + new):
                return False
            else:
                added += len(old + new)
    is_enough = shared >= max(_FEWEST_WORDS, respelled / 2) and 2 * (shared + respelled) >= length
    return is_enough and 5 * added <= shared + respelled


def _is_cut(old: list[str], new: list[str], step: int) -> bool:
    a, b = (letters_of("".join(words[::step]))[::step] for words in (old, new))
    return a.startswith(b) or b.startswith(a)


def _is_respelled(old: list[str], new: list[str], language: Language) -> bool:
    """Whether only spelling differs: no number, nor a word but for an inner letter ("colour")."""
    a, b = letters_of("".join(old)), letters_of("".join(new))
    numbers, distance = [regex.findall(r"\d+", text) for text in (a, b)], OSA.distance(a, b)
    if all(numbers) and numbers[0] != numbers[1]:
        return False
    if _modern(a) == _modern(b):
        return True
    if all(_is_word(word, language) for word in old + new):
        return distance == 1 and max(len(a), len(b)) >= _LONG and (a[0], a[-1]) == (b[0], b[-1])
    return distance <= max(1, (max(len(a), len(b)) + 1) // 3)


def _modern(letters: str) -> str:
    """Level the commonest differences between old and new spelling, as in "Rath" and "bey"."""
    return letters.replace("th", "t").translate(str.maketrans("yjv", "iiu"))


def _is_word(word: str, language: Language) -> bool:
    """Whether it is a known word. Without a dictionary, any run of letters may be one."""
    return word.isalpha() and (not has_dictionary(language.code) or language.knows(word))


def _outwards(quote: Quote) -> tuple[list[str], list[str]]:
    """The words on each side, from the target on."""
    return _WORD.findall(quote.left)[::-1][:_WORDS], _WORD.findall(quote.right)[:_WORDS]


def _letters(quote: Quote) -> tuple[str, str, str]:
    left, word, right = map(letters_of, quote[:3])
    return left[::-1][:_LETTERS], word, right[:_LETTERS]


def _are_near(
    rows: list[tuple[str, str, str]], columns: list[tuple[str, str, str]], side: int
) -> np.ndarray:
    """Flag the pairs with like letters next to the target. An empty side is near nothing."""
    a, b = [text[side][:_NEAR] for text in rows], [text[side][:_NEAR] or " " for text in columns]
    return process.cdist(a, b, scorer=fuzz.ratio, score_cutoff=_WORTH_A_LOOK, dtype=np.uint8) > 0
