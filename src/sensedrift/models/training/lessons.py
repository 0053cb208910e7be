"""Unlabelled text for a teacher to read: lines, or the same lines in two spellings."""

from collections.abc import Iterable, Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from sensedrift.naming import stable_seed
from sensedrift.text.files.sheets import Sheet
from sensedrift.text.language.letters import is_letters, plain
from sensedrift.text.language.tokens import token_spans, tokenize

SPELLINGS = ["modern", "old"]
_WORDS = 50  # A longer line is cut into several lessons.
_MASKED = 0.2  # of the words

Span = tuple[int, int]
Spellings = tuple[str, ...]  # of one line, with the same words. The teacher reads the first.


class Lesson(NamedTuple):
    """A text for which the teacher has a vector for each word, and then for each masked one."""

    text: str
    words: list[Span]  # spans of characters
    masked: list[Span]
    forms: list[str]  # for each of the `spans`, as the teacher reads it, in lower case

    @property
    def spans(self) -> list[Span]:
        return self.words + self.masked


def word_spans(line: str) -> list[Span]:
    return [(a, b) for a, b in token_spans(line, tokenize(line)) if is_letters(line[a:b])]


def read_spellings(sheet: Sheet) -> Iterator[Spellings]:
    """Each row's text in modern and in old spelling."""
    for number, record in sheet.records(SPELLINGS):
        lines = tuple(plain(record.get(column, "")) for column in SPELLINGS)
        modern, old = (len(word_spans(line)) for line in lines)
        if modern != old:
            raise sheet.error(
                number, f'"modern" has {modern} words, and "old" has {old}. They must match.'
            )
        yield lines


def draw_lessons(lines: Iterable[Spellings], words: int, seed: int) -> list[list[Lesson]]:
    """Distinct lines at random, until they have so many words. Each comes in all its spellings."""
    distinct = {tuple(map(str.strip, line)) for line in lines}
    rng, lessons = np.random.default_rng(seed), []
    for line in sorted(distinct, key=lambda line: (stable_seed(seed, line[0]), line)):
        for lesson in _lessons_in(line, rng):
            lessons.append(lesson)
            if (words := words - len(lesson[0].words)) <= 0:
                return lessons
    return lessons


def _lessons_in(line: Spellings, rng: np.random.Generator) -> Iterator[list[Lesson]]:
    spans = [word_spans(text) for text in line]
    count = len(spans[0])
    for part in np.array_split(range(count), count // _WORDS + 1) if count else ():
        masked = rng.random(len(part)) < _MASKED
        forms = [line[0][slice(*spans[0][number])].lower() for number in [*part, *part[masked]]]
        cuts = (_cut(text, own, part) for text, own in zip(line, spans, strict=True))
        yield [Lesson(text, words, [*compress(words, masked)], forms) for text, words in cuts]


def _cut(text: str, spans: list[Span], part: np.ndarray) -> tuple[str, list[Span]]:
    """A run of the text's words with the punctuation that follows them, and their spans in it."""
    start = spans[part[0]][0] if part[0] else 0
    end = spans[part[-1] + 1][0] if part[-1] + 1 < len(spans) else len(text)
    words = [(spans[number][0] - start, spans[number][1] - start) for number in part]
    return text[start:end].rstrip(), words
