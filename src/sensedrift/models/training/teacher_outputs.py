"""What a teacher says about unlabelled text: the vectors of its words, and of some masked ones."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from transformers import PreTrainedTokenizerBase

from sensedrift.errors import InputError
from sensedrift.models.pieces import Passage, encode, places_of
from sensedrift.models.sense_encoder import SenseEncoder
from sensedrift.models.training.lessons import Lesson
from sensedrift.models.vectors import Vectors, unit
from sensedrift.store.files import read_table, write_table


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


def teach(teacher: SenseEncoder, lessons: list[list[Lesson]], path: Path) -> None:
    """Write a table of the lessons to `path`, and their vectors beside it.

    All spellings of a lesson get the vectors of the first.
    """
    if teacher.mask is None:
        raise InputError("train.distil.teacher: it needs an encoder like BERT or RoBERTa.")
    first = [spellings[0] for spellings in lessons]
    passages = passages_for(first, teacher.tokenizer, teacher.mask, teacher.max_length)
    (vectors,) = teacher.read(list(passages.values()), teacher.layers)
    ends = np.cumsum([len(first[number].spans) for number in passages], dtype=int)
    answers = dict(zip(passages, np.split(unit(vectors).astype(np.float16), ends), strict=False))
    rows = [(lesson, answers[number]) for number in passages for lesson in lessons[number]]
    write_table(pa.Table.from_pylist([lesson._asdict() for lesson, _ in rows]), path)
    np.save(path.with_suffix(".npy"), np.vstack([answer for _, answer in rows] or [vectors]))


def read_lessons(path: Path) -> tuple[list[Lesson], list[Vectors]]:
    """The lessons, and the teacher's vectors for each."""
    lessons = [Lesson(**row) for row in read_table(path).to_pylist()]
    ends = np.cumsum([len(lesson.spans) for lesson in lessons], dtype=int)
    return lessons, np.split(np.load(path.with_suffix(".npy")), ends)[:-1]
