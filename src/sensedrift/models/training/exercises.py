"""What is asked of an encoder in training, and how a text is varied each time that it is asked."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sensedrift.models.adapters import Recipe
from sensedrift.models.pieces import Passage, encode, places_of
from sensedrift.models.training.misspelling import misspelled
from sensedrift.models.training.student import Student
from sensedrift.models.vectors import Vectors

Span = tuple[int, int]

_HIDDEN = 0.1  # of the labelled words, whose sense then has to come from the context alone


class Sense(NamedTuple):
    """A word's sense and all of its lemma's, as rows of the goals."""

    row: int
    rivals: list[int]


class Twin(NamedTuple):
    """A word in two spellings, which have this number in common. The later follows the earlier."""

    number: int


class Task(NamedTuple):
    span: Span
    aim: Sense | Twin | Vectors  # A vector is a teacher's.
    weight: float
    masked: bool = False  # whether it is for the word's masked vector


class Exercise(NamedTuple):
    text: str
    tasks: list[Task]


class Posed(NamedTuple):
    passage: Passage
    tasks: list[Task]  # one for each of its outputs


Drill = list[Exercise]  # They are read together, so that their vectors can be compared.


def varied(
    exercise: Exercise, recipe: Recipe, other_word: Callable[[], str], rng: np.random.Generator
) -> Exercise:
    """Perhaps misspell the text, swap some words for others, and ask for more masked vectors.

    A masked vector sees the context, which has seen the word. Trained there, it would learn to read
    the word at second hand. In the place of a swapped word, only the context can tell the sense.
    """
    text, tasks = exercise
    is_misspelled = rng.random() < recipe.misspelled
    spans = sorted({task.span for task in tasks})
    swapped = {span for span in spans if rng.random() < recipe.swapped}
    edges = sorted({0, len(text), *(edge for span in spans for edge in span)})
    parts = [other_word() if span in swapped else text[slice(*span)] for span in pairwise(edges)]
    parts = misspelled("\0".join(parts), rng).split("\0") if is_misspelled else parts
    moved = dict(zip(edges, np.cumsum([0, *map(len, parts)]).tolist(), strict=True))
    asked = []
    for task in tasks:
        masked = task.masked or task.span in swapped
        asked.append(task._replace(span=(moved[task.span[0]], moved[task.span[1]]), masked=masked))
        if not masked and rng.random() < recipe.masked:
            asked.append(asked[-1]._replace(masked=True))
    return Exercise("".join(parts), asked)


def posed(student: Student, exercise: Exercise, rng: np.random.Generator) -> Posed:
    """Tokenize an exercise, without the tasks that the encoder cannot see or do."""
    tokenizer, room = student.encoder.tokenizer, student.encoder.max_length - 1
    (encoding,), mask = encode(tokenizer, [exercise.text]), tokenizer.mask_token_id
    ids = encoding.ids[:-1][:room] + encoding.ids[-1:]
    words = places_of(encoding, [task.span for task in exercise.tasks])
    seen = [(w, task) for w, task in zip(words, exercise.tasks, strict=True) if w and w[-1] < room]
    own = [(word, task) for word, task in seen if not task.masked]
    riding = [(word, task) for word, task in seen if task.masked and student.mask is not None]
    for word, task in own:
        if mask is not None and isinstance(task.aim, Sense) and rng.random() < _HIDDEN:
            ids[word[0] : word[-1] + 1] = [mask] * (word[-1] + 1 - word[0])
    passage = Passage(ids, [word for word, _ in own]).masking([word for word, _ in riding], mask)
    return Posed(passage, [task for _, task in own + riding])
