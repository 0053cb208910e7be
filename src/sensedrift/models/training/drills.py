"""Exercises from labelled uses, from a teacher's lessons, and from texts in two spellings."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from sensedrift.marked import Marked
from sensedrift.models.training.exercises import Drill, Exercise, Sense, Task, Twin
from sensedrift.models.training.labels import Labelled
from sensedrift.models.training.spellings import Respelled
from sensedrift.models.training.teacher_outputs import Lesson
from sensedrift.models.vectors import Vectors

_LONGEST = 400  # characters. A longer text is cut to so many around each word.
_COMMON = 5  # uses. A commoner word's each weigh less, or function words would be most of the loss.
_TWIN = 0.3  # The weight of a word in two spellings.


def of_labels(uses: list[Labelled], rows: dict[str, int]) -> list[Drill]:
    """The uses in one text share its pass. `rows` numbers the senses."""
    counts, tasks = Counter(use.sense for use in uses), defaultdict(list)
    for use in uses:
        text, start, end = _shortened(use.marked)
        sense = Sense(rows[use.sense], [rows[rival] for rival in use.rivals])
        tasks[text].append(Task((start, end), sense, counts[use.sense] ** -0.5))
    return [[Exercise(text, of_text)] for text, of_text in tasks.items()]


def _shortened(marked: Marked) -> Marked:
    if len(marked.text) <= _LONGEST:
        return marked
    return Marked.join(marked.left[-_LONGEST // 2 :], marked.word, marked.right[: _LONGEST // 2])


def of_lessons(lessons: list[Lesson], answers: list[Vectors]) -> Iterator[Drill]:
    counts = Counter(lesson.text[a:b].lower() for lesson in lessons for a, b in lesson.words)
    for lesson, vectors in zip(lessons, answers, strict=True):
        tasks = []
        for number, ((a, b), vector) in enumerate(zip(lesson.spans, vectors, strict=True)):
            weight = max(_COMMON, counts[lesson.text[a:b].lower()]) ** -0.5
            tasks.append(Task((a, b), vector, weight, masked=number >= len(lesson.words)))
        yield [Exercise(lesson.text, tasks)]


def of_spellings(pairs: list[Respelled]) -> Iterator[Drill]:
    for modern, old, links in pairs:
        yield [
            Exercise(text, [Task((a, b), Twin(n), _TWIN) for n, (a, b) in enumerate(spans)])
            for text, spans in zip((modern, old), zip(*links, strict=True), strict=True)
        ]
