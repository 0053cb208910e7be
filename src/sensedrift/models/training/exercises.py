"""What is asked of an encoder in training: texts, with an aim for some of their words."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from sensedrift.marked import Marked
from sensedrift.models.pieces import Passage, encode, places_of
from sensedrift.models.training.labels import Labelled
from sensedrift.models.training.lessons import Lesson
from sensedrift.models.training.misspelling import misspelled
from sensedrift.models.training.student import Student
from sensedrift.models.vectors import Vectors, unit

_LONGEST = 400  # characters. A longer text is cut to so many around each word.
_COMMON = 5  # uses. A commoner word's each weigh less, or function words would be most of the loss.
_HIDDEN = 0.1  # of the labelled words, whose sense then has to come from the context alone


class Sense(NamedTuple):
    """A word's sense and all of its lemma's, as rows of the goals."""

    row: int
    rivals: list[int]


class Task(NamedTuple):
    span: tuple[int, int]
    aim: Sense | Vectors  # A vector is a teacher's.
    weight: float
    masked: bool = False  # whether it is for the word's masked vector


class Exercise(NamedTuple):
    text: str
    tasks: list[Task]


class Posed(NamedTuple):
    passage: Passage
    tasks: list[Task]  # one for each of its outputs


def of_labels(uses: list[Labelled], rows: dict[str, int]) -> list[Exercise]:
    """The uses in one text share its pass. `rows` numbers the senses."""
    counts, tasks = Counter(use.sense for use in uses), defaultdict(list)
    for use in uses:
        text, start, end = _shortened(use.marked)
        sense = Sense(rows[use.sense], [rows[rival] for rival in use.rivals])
        tasks[text].append(Task((start, end), sense, counts[use.sense] ** -0.5))
    return [Exercise(*item) for item in tasks.items()]


def _shortened(marked: Marked) -> Marked:
    if len(marked.text) <= _LONGEST:
        return marked
    return Marked.join(marked.left[-_LONGEST // 2 :], marked.word, marked.right[: _LONGEST // 2])


def of_lessons(
    lessons: list[Lesson], answers: list[Vectors], contrast: float
) -> Iterator[Exercise]:
    """An aim lies `contrast` times as far from its word's mean as the teacher's vector.

    A pupil would otherwise spend itself on which word it reads, and not on how that is used.
    """
    keys = [[(form, n >= len(own.words)) for n, form in enumerate(own.forms)] for own in lessons]
    vectors = defaultdict(list)
    for key, vector in zip(chain(*keys), chain(*answers), strict=True):
        vectors[key].append(vector)
    means = {key: np.mean(rows, axis=0, dtype=np.float32) for key, rows in vectors.items()}
    for lesson, own, answer in zip(lessons, keys, answers, strict=True):
        usual = np.array([means[key] for key in own])
        aims = unit(usual + contrast * (answer - usual)).astype(np.float16)
        tasks = [
            Task(span, aim, max(_COMMON, len(vectors[form, False])) ** -0.5, masked)
            for span, aim, (form, masked) in zip(lesson.spans, aims, own, strict=True)
        ]
        yield Exercise(lesson.text, tasks)


def in_other_spelling(exercise: Exercise, rng: np.random.Generator) -> Exercise:
    """The same tasks, for the text as an old printer or a scanner might have given it."""
    text, tasks = exercise
    edges = sorted({0, len(text), *(edge for task in tasks for edge in task.span)})
    parts = misspelled([text[start:end] for start, end in pairwise(edges)], rng)
    moved = dict(zip(edges, accumulate(map(len, parts), initial=0), strict=True))
    spans = ((moved[start], moved[end]) for start, end in (task.span for task in tasks))
    return Exercise("".join(parts), [t._replace(span=s) for t, s in zip(tasks, spans, strict=True)])


def posed(student: Student, exercise: Exercise, masked: float, rng: np.random.Generator) -> Posed:
    """Tokenize an exercise, without the tasks that the encoder cannot see or do.

    Some labelled words are hidden, and a share of them is asked for its `masked` vector too.
    """
    tokenizer, room = student.encoder.tokenizer, student.encoder.max_length - 1
    (encoding,), mask = encode(tokenizer, [exercise.text]), tokenizer.mask_token_id
    ids = encoding.ids[:-1][:room] + encoding.ids[-1:]
    words = places_of(encoding, [task.span for task in exercise.tasks])
    seen = [(w, task) for w, task in zip(words, exercise.tasks, strict=True) if w and w[-1] < room]
    own, riding = ([pair for pair in seen if pair[1].masked == flag] for flag in (False, True))
    for word, task in (pair for pair in own if isinstance(pair[1].aim, Sense)):
        riding += [(word, task)] * (student.mask is not None and rng.random() < masked)
        if mask is not None and rng.random() < _HIDDEN:
            ids[word[0] : word[-1] + 1] = [mask] * (word[-1] + 1 - word[0])
    passage = Passage(ids, [word for word, _ in own]).masking([word for word, _ in riding], mask)
    return Posed(passage, [task for _, task in own + riding])
