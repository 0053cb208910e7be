"""Train an encoder so that a use's vector points at its sense's goal."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from sensedrift.models.adapters import Recipe
from sensedrift.models.goals import SHARPNESS
from sensedrift.models.pieces import Passage, to_passages
from sensedrift.models.training.descent import Descend, Descent
from sensedrift.models.training.distilling import distil
from sensedrift.models.training.labels import Labelled, read_goals, read_labelled
from sensedrift.models.training.student import Student, batches
from sensedrift.models.training.teacher_outputs import read_lessons
from sensedrift.models.transformer import Encoder
from sensedrift.models.vectors import Vectors
from sensedrift.store.folders import Folder

_AMONG_ALL = 0.3  # The weight of finding a sense among all, beside that among its lemma's own.
_HIDDEN = 0.1  # of the targets, whose sense then has to come from the context alone


class _Sentence(NamedTuple):
    passage: Passage
    labels: list[Labelled]  # one for each of its outputs


def train_adapter(
    encoder: Encoder, recipe: Recipe, labels: Folder, taught: Folder | None, descend: Descend
) -> dict[str, np.ndarray]:
    """Train an adapter's weights on a teacher's outputs, or else on the labelled uses."""
    goals, centre = read_goals(labels / "goals.parquet")
    epochs, seed = recipe.epochs, recipe.seed
    student = Student(encoder, len(centre), rank=recipe.rank, layers=recipe.layers, seed=seed)
    descent = descend(student)
    if taught:
        paths = [taught.files[n].path for n in sorted(taught.files) if n.endswith("parquet")]
        distil(student, *read_lessons(paths), descent, epochs=epochs, seed=seed)
    else:
        uses = read_labelled(labels / "training.parquet")
        tune(student, uses, goals, descent, epochs=epochs, masked=recipe.masked, seed=seed)
    return student.weights()


def tune(
    student: Student,
    uses: list[Labelled],
    goals: dict[str, Vectors],
    descent: Descent,
    *,
    epochs: float,
    masked: float,
    seed: int,
) -> None:
    """Train the student. `masked` is the share of targets whose masked copy is trained too."""
    senses = sorted({sense for use in uses for sense in use.rivals})
    device, rows = student.model.device, {sense: row for row, sense in enumerate(senses)}
    matrix = torch.tensor(np.array([goals[s] for s in senses]), dtype=torch.float32, device=device)
    counts, sentences = Counter(use.sense for use in uses), _sentences(student.encoder, uses)
    steps = batches([sentence.passage.length for sentence in sentences], epochs, seed)

    def batch(step: int) -> list[_Sentence]:
        rng, mask = np.random.default_rng([seed, step]), student.encoder.tokenizer.mask_token_id
        drawn = [_hiding(sentences[index], mask, rng) for index in steps[step]]
        return drawn if student.mask is None else [_riding(s, mask, masked, rng) for s in drawn]

    def loss(part: list[_Sentence]) -> tuple[Tensor, float]:
        labels = [label for sentence in part for label in sentence.labels]
        logits = SHARPNESS * (student([sentence.passage for sentence in part]) @ matrix.T).float()
        is_rival = torch.zeros(logits.shape, dtype=torch.bool)
        for index, label in enumerate(labels):
            is_rival[index, [rows[sense] for sense in label.rivals]] = True
        truth = torch.tensor([rows[label.sense] for label in labels], device=device)
        among_rivals = logits.masked_fill(~is_rival.to(device), -torch.inf)
        losses = cross_entropy(among_rivals, truth, reduction="none")
        losses = losses + _AMONG_ALL * cross_entropy(logits, truth, reduction="none")
        weights = torch.tensor([counts[label.sense] ** -0.5 for label in labels], device=device)
        return losses @ weights, float(weights.sum())

    descent.run(len(steps), batch, lambda sentence: sentence.passage.length, loss)


def _sentences(encoder: Encoder, uses: list[Labelled]) -> list[_Sentence]:
    """Group the uses by sentence, so that they share its pass."""
    words, labels = defaultdict[tuple[int, ...], list[list[int]]](list), defaultdict(list)
    for first in range(0, len(uses), 5000):
        chunk = uses[first : first + 5000]
        passages = to_passages(encoder.tokenizer, [use.marked for use in chunk], encoder.max_length)
        for passage, use in zip(passages, chunk, strict=True):
            if passage.words:
                words[tuple(passage.ids)] += passage.words
                labels[tuple(passage.ids)].append(use)
    return [_Sentence(Passage(list(ids), words[ids]), labels[ids]) for ids in words]


def _hiding(sentence: _Sentence, mask: int | None, rng: np.random.Generator) -> _Sentence:
    passage = sentence.passage
    hidden = {i for word in passage.words if rng.random() < _HIDDEN for i in word}
    ids = [mask if mask is not None and i in hidden else id for i, id in enumerate(passage.ids)]
    return sentence._replace(passage=passage._replace(ids=ids))


def _riding(sentence: _Sentence, mask: int, share: float, rng: np.random.Generator) -> _Sentence:
    passage, labels = sentence
    chosen = np.flatnonzero(rng.random(len(labels)) < share)
    masked = passage.masking([passage.words[i] for i in chosen], mask)
    return _Sentence(masked, [*labels, *(labels[i] for i in chosen)])
