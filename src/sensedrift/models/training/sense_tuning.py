"""Train an adapter on labelled uses, and on a teacher's vectors."""

from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor

from sensedrift.errors import InputError
from sensedrift.models.adapters import Recipe, layer_of, read_card
from sensedrift.models.pieces import encode
from sensedrift.models.sense_encoder import digest_of_base
from sensedrift.models.training.descent import Descend, Descent
from sensedrift.models.training.exercises import (
    Exercise,
    Posed,
    in_other_spelling,
    of_labels,
    of_lessons,
    posed,
)
from sensedrift.models.training.labels import read_goals, read_labelled
from sensedrift.models.training.losses import loss
from sensedrift.models.training.student import Student, batches
from sensedrift.models.training.teacher_outputs import read_lessons
from sensedrift.models.transformer import Encoder
from sensedrift.models.vectors import Vectors
from sensedrift.store.folders import Folder


def train_adapter(
    encoder: Encoder,
    recipe: Recipe,
    start: Path | None,
    labels: Folder,
    taught: Folder | None,
    descend: Descend,
) -> dict[str, np.ndarray]:
    """Train an adapter's weights, afresh or from those of another."""
    goals, centre = read_goals(labels / "goals.parquet")
    uses = read_labelled(labels / "training.parquet")
    senses = sorted({sense for use in uses for sense in use.rivals})
    exercises = of_labels(uses, {sense: row for row, sense in enumerate(senses)})
    stored = load_file(start) if start else {}
    if start and digest_of_base(encoder.model, stored) != read_card(start).base_digest:
        raise InputError(f"train.start: {start} was trained on another base.")
    # Spelling shows in the lowest layers.
    whole = recipe.misspelled > 0 or 0 in map(layer_of, stored)
    shape = recipe.model_dump(include={"rank", "layers", "seed"})
    student = Student(encoder, len(centre), whole=whole, **shape)
    if stored:
        student.resume(stored)
    if taught:
        if student.mask is None:
            raise InputError("train.distil: it needs an encoder like BERT or RoBERTa.")
        for name in sorted(name for name in taught.files if name.endswith("parquet")):
            exercises += of_lessons(*read_lessons(taught / name), recipe.contrast)
    if not exercises:
        raise InputError("train: nothing is left to train on.")
    matrix = np.array([goals[sense] for sense in senses]).reshape(-1, len(centre))
    tune(student, exercises, matrix, descend(student), recipe)
    return student.weights()


def tune(
    student: Student, exercises: list[Exercise], goals: Vectors, descent: Descent, recipe: Recipe
) -> None:
    lengths = [len(encode(student.encoder.tokenizer, [text])[0]) for text, _ in exercises]
    steps = batches(lengths, recipe.epochs, recipe.seed)
    matrix = torch.tensor(goals, dtype=torch.float32, device=student.model.device)

    def is_misspelled(rng: np.random.Generator) -> bool:
        return recipe.misspelled > 0 and rng.random() < recipe.misspelled

    def batch(step: int) -> list[Posed]:
        rng = np.random.default_rng([recipe.seed, step])
        chosen = (exercises[index] for index in steps[step])
        spelled = (in_other_spelling(e, rng) if is_misspelled(rng) else e for e in chosen)
        drawn = (posed(student, exercise, recipe.masked, rng) for exercise in spelled)
        return [exercise for exercise in drawn if exercise.tasks]

    def part_loss(part: list[Posed]) -> tuple[Tensor, float]:
        vectors = student([exercise.passage for exercise in part]).float()
        return loss(vectors, [task for exercise in part for task in exercise.tasks], matrix)

    descent.run(len(steps), batch, lambda exercise: exercise.passage.length, part_loss)
