"""What is asked of an encoder in training, and how a text is varied each time that it is asked."""

from itertools import accumulate, pairwise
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


def varied(exercise: Exercise, recipe: Recipe, rng: np.random.Generator) -> Exercise:
    """Perhaps misspell the text, and ask for some labelled words' masked vectors too."""
    text, tasks = exercise
    if rng.random() < recipe.misspelled:
        edges = sorted({0, len(text), *(edge for task in tasks for edge in task.span)})
        parts = misspelled([text[a:b] for a, b in pairwise(edges)], rng)
        moved = dict(zip(edges, accumulate(map(len, parts), initial=0), strict=True))
        tasks = [task._replace(span=(moved[task.span[0]], moved[task.span[1]])) for task in tasks]
        text = "".join(parts)
    chosen = (
        task for task in tasks if isinstance(task.aim, Sense) and rng.random() < recipe.masked
    )
    return Exercise(text, [*tasks, *(task._replace(masked=True) for task in chosen)])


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
