"""How far an encoder's vectors are from their aims."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from sensedrift.models.goals import SHARPNESS
from sensedrift.models.training.exercises import Sense, Task

_AMONG_OTHERS = 0.3  # The weight of finding a sense among others, beside that among its rivals.
_OTHERS = 4000  # senses, at most
_DISTANCE = 4  # The weight of a cosine distance, beside a cross-entropy.


def loss(vectors: Tensor, tasks: list[Task], goals: Tensor) -> tuple[Tensor, float]:
    """The weighted sum of the tasks' losses, and their weight. Each task has a unit vector."""
    senses = {row: task.aim for row, task in enumerate(tasks) if isinstance(task.aim, Sense)}
    taught = [row for row in range(len(tasks)) if row not in senses]
    losses = [_missed(vectors[list(senses)], list(senses.values()), goals)] if senses else []
    if taught:
        wanted = torch.tensor(np.array([tasks[row].aim for row in taught]), device=vectors.device)
        losses.append(_DISTANCE * (1 - (vectors[taught] * wanted).sum(1)))
    weights = torch.tensor([tasks[row].weight for row in [*senses, *taught]])
    return (torch.cat(losses) * weights.to(vectors.device)).sum(), float(weights.sum())


def _missed(vectors: Tensor, senses: list[Sense], goals: Tensor) -> Tensor:
    """The cross-entropy among each word's own senses, and among a sample of all the others."""
    stride = 1 + len(goals) // _OTHERS
    others = range(senses[0].row % stride, len(goals), stride)
    rows = np.unique([*others, *(row for sense in senses for row in sense.rivals)])
    logits = SHARPNESS * (vectors @ goals[rows].T).float()
    is_rival = torch.tensor(np.array([np.isin(rows, sense.rivals) for sense in senses]))
    truth = torch.tensor(rows.searchsorted([sense.row for sense in senses]), device=logits.device)
    among_rivals = logits.masked_fill(~is_rival.to(logits.device), -torch.inf)
    among_others = cross_entropy(logits, truth, reduction="none")
    return cross_entropy(among_rivals, truth, reduction="none") + _AMONG_OTHERS * among_others
