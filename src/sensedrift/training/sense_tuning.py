"""Train an encoder so that a use's vector points at its sense's goal."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from sensedrift.models.pieces import Pieces, to_pieces
from sensedrift.models.transformer import Encoder
from sensedrift.models.vectors import Vectors
from sensedrift.training.descent import Descent
from sensedrift.training.labels import Labelled

_BATCH_PIECES = 1024
_TRAINED_SHARE = 2 / 3  # of the layers, from the top
_ADAPTER_SCALE = 2
_SHARPNESS = 15  # Logits are this many times the cosine.
_AMONG_ALL = 0.3  # The weight of finding a sense among all, beside that among its lemma's own.
_MASKED = 0.1  # of the targets, whose sense then has to come from the context alone


class _Sentence(NamedTuple):
    ids: list[int]
    targets: list[tuple[list[int], Labelled]]


class _Adapted(nn.Module):
    """A frozen linear map plus a trained one of low rank (Hu et al. 2022)."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Linear(frozen.in_features, rank, bias=False)
        self.up = nn.Linear(rank, frozen.out_features, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, states: Tensor) -> Tensor:
        return self.frozen(states) + self.up(_ADAPTER_SCALE * self.down(states))


def tune(
    encoder: Encoder,
    uses: list[Labelled],
    goals: dict[str, Vectors],
    descent: Callable[[nn.Module], Descent],
    *,
    epochs: float,
    rank: int,
    seed: int,
) -> dict[str, np.ndarray]:
    """The head, and for each adapted map the two matrices whose product is to be added to it."""
    torch.manual_seed(seed)
    senses = sorted({sense for use in uses for sense in use.rivals})
    model, rows = encoder.model, {sense: row for row, sense in enumerate(senses)}
    device, last = model.device, (model.config.num_hidden_layers,)
    matrix = torch.tensor(np.array([goals[s] for s in senses]), dtype=torch.float32, device=device)
    adapters, head = _adapt(model, rank), nn.Linear(model.config.hidden_size, matrix.shape[1])
    counts = Counter(use.sense for use in uses)
    batches = _batches(_sentences(encoder, uses), epochs, seed)

    def batch(step: int) -> list[_Sentence]:
        rng = np.random.default_rng([seed, step])
        return [_masked(one, encoder.tokenizer.mask_token_id, rng) for one in batches[step]]

    def loss(part: list[_Sentence]) -> tuple[Tensor, float]:
        places, labels = zip(*(target for one in part for target in one.targets), strict=True)
        pieces = [Pieces(one.ids, [i for at, _ in one.targets for i in at]) for one in part]
        (states,) = encoder.states(model, pieces, [last])
        means = torch.stack([own.mean(0) for own in states.split(list(map(len, places)))])
        logits = _SHARPNESS * (normalize(head(means)) @ matrix.T).float()
        own = torch.zeros(logits.shape, dtype=torch.bool)
        for index, label in enumerate(labels):
            own[index, [rows[sense] for sense in label.rivals]] = True
        truth = torch.tensor([rows[label.sense] for label in labels], device=device)
        among_own = logits.masked_fill(~own.to(device), -torch.inf)
        losses = cross_entropy(among_own, truth, reduction="none")
        losses = losses + _AMONG_ALL * cross_entropy(logits, truth, reduction="none")
        weights = torch.tensor([counts[label.sense] ** -0.5 for label in labels], device=device)
        return losses @ weights, float(weights.sum())

    trained = nn.ModuleList([model, head]).to(device)
    descent(trained).run(len(batches), batch, lambda sentence: len(sentence.ids), loss)
    weights = {"head.weight": head.weight, "head.bias": head.bias}
    for name, adapter in adapters.items():
        weights[f"{name}.down"] = adapter.down.weight
        weights[f"{name}.up"] = _ADAPTER_SCALE * adapter.up.weight
    return {name: tensor.detach().half().cpu().numpy() for name, tensor in weights.items()}


def _adapt(model: nn.Module, rank: int) -> dict[str, _Adapted]:
    """Freeze the model, and give every linear map of its upper layers an adapter."""
    model.requires_grad_(False)
    numbered = {
        name: (int(numbers[0]), module)
        for name, module in model.named_modules()
        if isinstance(module, nn.Linear)
        and (numbers := list(filter(str.isdecimal, name.split("."))))
    }
    depth = 1 + max(number for number, _ in numbered.values())
    adapters = {
        name: _Adapted(module, rank)
        for name, (number, module) in numbered.items()
        if number >= depth - round(depth * _TRAINED_SHARE)
    }
    for name, adapter in adapters.items():
        model.set_submodule(name, adapter)
    return adapters


def _sentences(encoder: Encoder, uses: list[Labelled]) -> list[_Sentence]:
    """Uses that share a sentence share its pass."""
    targets = defaultdict(list)
    for first in range(0, len(uses), 5000):
        some = uses[first : first + 5000]
        found = to_pieces(encoder.tokenizer, [use.marked for use in some], encoder.max_length)
        for pieces, use in zip(found, some, strict=True):
            if pieces.target:
                targets[tuple(pieces.ids)].append((pieces.target, use))
    return [_Sentence(list(ids), found) for ids, found in targets.items()]


def _batches(sentences: list[_Sentence], epochs: float, seed: int) -> list[list[_Sentence]]:
    rng = np.random.default_rng(seed)
    order = np.concatenate([rng.permutation(len(sentences)) for _ in range(int(np.ceil(epochs)))])
    batches, pieces = defaultdict(list), 0
    for index in order[: int(np.ceil(epochs * len(sentences)))]:
        batches[pieces // _BATCH_PIECES].append(sentences[index])
        pieces += len(sentences[index].ids)
    return list(batches.values())


def _masked(sentence: _Sentence, mask: int | None, rng: np.random.Generator) -> _Sentence:
    hidden = {i for places, _ in sentence.targets if rng.random() < _MASKED for i in places}
    ids = [mask if mask is not None and i in hidden else id for i, id in enumerate(sentence.ids)]
    return sentence._replace(ids=ids)
