"""Train an adapter on labelled uses, on a teacher's vectors, and on texts in two spellings."""

from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor

from sensedrift.errors import InputError
from sensedrift.models.adapters import Recipe, layer_of, read_card
from sensedrift.models.pieces import encode
from sensedrift.models.sense_encoder import digest_of_base
from sensedrift.models.training import drills as make
from sensedrift.models.training.descent import Descend, Descent
from sensedrift.models.training.exercises import Drill, Posed, posed, varied
from sensedrift.models.training.labels import read_goals, read_labelled
from sensedrift.models.training.losses import loss
from sensedrift.models.training.spellings import read_respelled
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
    drills = make.of_labels(uses, {sense: row for row, sense in enumerate(senses)})
    twins = list(make.of_spellings(read_respelled(labels / "spellings.parquet")))
    shape = recipe.model_dump(include={"rank", "layers", "seed"})
    stored = load_file(start) if start else {}
    if start and digest_of_base(encoder.model, stored) != read_card(start).base_digest:
        raise InputError(f"train.start: {start} was trained on another base.")
    whole = bool(twins or recipe.misspelled) or 0 in map(layer_of, stored)
    student = Student(encoder, len(centre), **shape, whole=whole)
    if stored:
        student.resume(stored)
    if taught and student.mask is None:
        raise InputError("train.distil: it needs an encoder like BERT or RoBERTa.")
    for name in sorted(taught.files) if taught else ():
        if taught and name.endswith("parquet"):
            drills += make.of_lessons(*read_lessons(taught / name))
    matrix = np.array([goals[sense] for sense in senses]).reshape(-1, len(centre))
    tune(student, drills + twins, matrix, descend(student), recipe)
    return student.weights()


def tune(
    student: Student, drills: list[Drill], goals: Vectors, descent: Descent, recipe: Recipe
) -> None:
    """Train the student. Texts that are compared with each other are not varied."""
    if not drills:
        raise InputError("train: nothing is left to train on.")
    tokenizer = student.encoder.tokenizer
    lengths = [sum(map(len, encode(tokenizer, [e.text for e in drill]))) for drill in drills]
    steps = batches(lengths, recipe.epochs, recipe.seed)
    matrix = torch.tensor(goals, dtype=torch.float32, device=student.model.device)

    def batch(step: int) -> list[list[Posed]]:
        rng, ready = np.random.default_rng([recipe.seed, step]), []
        for drill in (drills[index] for index in steps[step]):
            asked = [varied(drill[0], recipe, rng)] if len(drill) == 1 else drill
            ready.append([part for e in asked if (part := posed(student, e, rng)).tasks])
        return [drill for drill in ready if drill]

    def part_loss(part: list[list[Posed]]) -> tuple[Tensor, float]:
        vectors = student([exercise.passage for drill in part for exercise in drill])
        return loss(vectors.float(), part, matrix)

    descent.run(len(steps), batch, lambda drill: sum(e.passage.length for e in drill), part_loss)
