"""Train an encoder to give each word of unlabelled text the vector that a teacher gave it."""

from collections import Counter

import numpy as np
import torch
from torch import Tensor

from sensedrift.errors import InputError
from sensedrift.models.training.descent import Descent
from sensedrift.models.training.student import Student, batches
from sensedrift.models.training.teacher_outputs import Lesson, passages_for
from sensedrift.models.vectors import Vectors

_COMMON = 5  # uses. A commoner word's each weigh less, or function words would be most of the loss.


def distil(
    student: Student,
    lessons: list[Lesson],
    answers: list[Vectors],
    descent: Descent,
    *,
    epochs: float,
    seed: int,
) -> None:
    if student.mask is None:
        raise InputError("train.distil: it needs an encoder like BERT or RoBERTa.")
    tokenizer, device = student.encoder.tokenizer, student.model.device
    passages = passages_for(lessons, tokenizer, student.mask, student.encoder.max_length)
    counts = Counter(lesson.text[a:b].lower() for lesson in lessons for a, b in lesson.words)
    numbers = list(passages)
    steps = batches([passage.length for passage in passages.values()], epochs, seed)

    def loss(part: list[int]) -> tuple[Tensor, float]:
        wanted = torch.tensor(np.concatenate([answers[n] for n in part]), device=device)
        cosines = (student([passages[n] for n in part]).float() * wanted).sum(1)
        uses = [counts[lessons[n].text[a:b].lower()] for n in part for a, b in lessons[n].spans]
        weights = torch.tensor(uses, device=device).clamp(min=_COMMON) ** -0.5
        return (1 - cosines) @ weights, float(weights.sum())

    descent.run(
        len(steps),
        lambda step: [numbers[index] for index in steps[step]],
        lambda number: passages[number].length,
        loss,
    )
