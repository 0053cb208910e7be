"""How far an encoder's vectors are from their aims."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from sensedrift.models.goals import SHARPNESS
from sensedrift.models.training.exercises import Posed, Sense, Twin

_AMONG_OTHERS = 0.3  # The weight of finding a sense among others, beside that among its rivals.
_OTHERS = 4000  # senses, at most
_DISTANCE = 4  # The weight of a cosine distance, beside a cross-entropy.


def loss(vectors: Tensor, drills: list[list[Posed]], goals: Tensor) -> tuple[Tensor, float]:
    """The weighted sum of the tasks' losses, and their weight. Each task has a unit vector."""
    tasks = [(n, task) for n, drill in enumerate(drills) for part in drill for task in part.tasks]
    senses, wanted, leads = dict[int, Sense](), dict[int, Tensor](), dict[tuple[int, Twin], int]()
    for row, (drill, task) in enumerate(tasks):
        if isinstance(aim := task.aim, Sense):
            senses[row] = aim
        elif not isinstance(aim, Twin):
            wanted[row] = torch.tensor(aim, device=vectors.device).float()
        elif (lead := leads.setdefault((drill, aim), row)) != row:
            wanted[row] = vectors[lead].detach()
    losses = [vectors[:0, 0]]
    if senses:
        losses.append(_missed(vectors[list(senses)], list(senses.values()), goals))
    if wanted:
        cosines = (vectors[list(wanted)] * torch.stack(list(wanted.values()))).sum(1)
        losses.append(_DISTANCE * (1 - cosines))
    weights = torch.tensor([tasks[row][1].weight for row in [*senses, *wanted]])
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
