"""What a teacher says about unlabelled text: the vectors of its words, and of some masked ones."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from transformers import PreTrainedTokenizerBase

from sensedrift.errors import InputError
from sensedrift.models.pieces import Passage, encode, places_of
from sensedrift.models.sense_encoder import SenseEncoder
from sensedrift.models.vectors import Vectors, unit
from sensedrift.naming import stable_seed
from sensedrift.store.files import read_table, write_table
from sensedrift.text.language.letters import is_letters
from sensedrift.text.language.tokens import token_spans, tokenize

_TOKENS = 64  # A longer line is cut into several lessons.
_MASKED = 0.2  # of the words


class Lesson(NamedTuple):
    """A text for which the teacher has a vector for each word, and then for each masked one."""

    text: str
    words: list[tuple[int, int]]  # spans of characters
    masked: list[tuple[int, int]]

    @property
    def spans(self) -> list[tuple[int, int]]:
        return self.words + self.masked


def draw_lessons(lines: Iterable[str], words: int, seed: int) -> list[Lesson]:
    """Distinct lines at random, until they have so many words."""
    rng, lessons = np.random.default_rng(seed), []
    for line in sorted({line.strip() for line in lines}, key=lambda s: (stable_seed(seed, s), s)):
        for lesson in _lessons_in(line, rng):
            lessons.append(lesson)
            if (words := words - len(lesson.words)) <= 0:
                return lessons
    return lessons


def _lessons_in(line: str, rng: np.random.Generator) -> Iterator[Lesson]:
    spans = np.array(token_spans(line, tokenize(line)))
    for part in np.array_split(spans, len(spans) // _TOKENS + 1) if len(spans) else ():
        text = line[part[0, 0] : part[-1, 1]]
        if words := [(a, b) for a, b in (part - part[0, 0]).tolist() if is_letters(text[a:b])]:
            yield Lesson(text, words, [word for word in words if rng.random() < _MASKED])


def passages_for(
    lessons: list[Lesson], tokenizer: PreTrainedTokenizerBase, mask: int, max_length: int
) -> dict[int, Passage]:
    """Tokenize the lessons, by number. One that is too long, or loses a word, is left out."""
    passages = {}
    for number, encoding in enumerate(encode(tokenizer, [lesson.text for lesson in lessons])):
        places, words = places_of(encoding, lessons[number].spans), len(lessons[number].words)
        if all(places) and len(encoding.ids) <= max_length:
            passages[number] = Passage(encoding.ids, places[:words]).masking(places[words:], mask)
    return passages


def teach(teacher: SenseEncoder, lessons: list[Lesson], path: Path) -> None:
    """Write a table of the lessons to `path`, and their vectors beside it."""
    if teacher.mask is None:
        raise InputError("train.distil.teacher: it needs an encoder like BERT or RoBERTa.")
    passages = passages_for(lessons, teacher.tokenizer, teacher.mask, teacher.max_length)
    (vectors,) = teacher.read(list(passages.values()), teacher.layers)
    write_table(pa.Table.from_pylist([lessons[number]._asdict() for number in passages]), path)
    np.save(path.with_suffix(".npy"), unit(vectors).astype(np.float16))


def read_lessons(path: Path) -> tuple[list[Lesson], list[Vectors]]:
    """The lessons, and the teacher's vectors for each."""
    lessons = [Lesson(**row) for row in read_table(path).to_pylist()]
    ends = np.cumsum([len(lesson.spans) for lesson in lessons], dtype=int)
    return lessons, np.split(np.load(path.with_suffix(".npy")), ends)[:-1]
