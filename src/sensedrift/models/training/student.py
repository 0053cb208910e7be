"""An encoder in training: frozen, with low-rank adapters and a head."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from sensedrift.errors import InputError
from sensedrift.models.adapters import layer_of
from sensedrift.models.packed import can_pack
from sensedrift.models.pieces import Passage
from sensedrift.models.transformer import Encoder

_BATCH_PIECES = 1024
_TRAINED_SHARE, _FEWEST_TRAINED = 2 / 3, 8  # of the layers, from the top
_ADAPTER_SCALE = 2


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


class Student(nn.Module):
    """A frozen encoder with adapters and a head.

    It keeps the first `layers`, or all, and adapts the upper ones of those, or the `whole`.
    """

    def __init__(
        self,
        encoder: Encoder,
        width: int,
        *,
        rank: int,
        layers: int | None,
        seed: int,
        whole: bool = False,
    ) -> None:
        super().__init__()
        torch.manual_seed(seed)
        self.encoder, self.model = encoder, encoder.model.requires_grad_(False)
        packs, most = can_pack(self.model), self.model.config.num_hidden_layers
        if layers and not (packs and layers <= most):
            raise InputError(f"train.layers: it needs an encoder like BERT with {layers} or more.")
        self.depth: int = layers or most
        self.mask: int | None = encoder.tokenizer.mask_token_id if packs else None
        trained = self.depth if whole else max(_FEWEST_TRAINED, round(self.depth * _TRAINED_SHARE))
        self._adapters = {
            name: _Adapted(module, rank)
            for name, module in self.model.named_modules()
            if isinstance(module, nn.Linear) and layer_of(name) in range(self.depth)[-trained:]
        }
        for name, adapter in self._adapters.items():
            self.model.set_submodule(name, adapter)
        self.head = nn.Linear(self.model.config.hidden_size, width)
        self.to(self.model.device)

    def forward(self, batch: list[Passage]) -> Tensor:
        """A unit vector for each of the passages' outputs."""
        (states,) = self.encoder.states(self.model, batch, [(self.depth,)])
        return normalize(self.head(states))

    def resume(self, adapter: dict[str, Tensor]) -> None:
        """Take over an adapter's weights. Any further rank or layer starts without effect."""
        stored = {name: tensor.float() for name, tensor in adapter.items()}
        self.head.load_state_dict({part: stored[f"head.{part}"] for part in ("weight", "bias")})
        for name, adapted in self._adapters.items():
            if (down := stored.get(f"{name}.down")) is not None:
                adapted.down.weight.data[: len(down)] = down
                adapted.up.weight.data[:, : len(down)] = stored[f"{name}.up"] / _ADAPTER_SCALE

    def weights(self) -> dict[str, np.ndarray]:
        """The head, and for each adapted map the two matrices whose product is added to it."""
        tensors: dict[str, Tensor] = {"head.weight": self.head.weight, "head.bias": self.head.bias}
        for name, adapter in self._adapters.items():
            tensors[f"{name}.down"] = adapter.down.weight
            tensors[f"{name}.up"] = _ADAPTER_SCALE * adapter.up.weight
        return {name: tensor.detach().half().cpu().numpy() for name, tensor in tensors.items()}


def batches(lengths: Sequence[int], epochs: float, seed: int) -> list[list[int]]:
    """The numbers of each step's texts."""
    rng = np.random.default_rng(seed)
    order = np.concatenate([rng.permutation(len(lengths)) for _ in range(int(np.ceil(epochs)))])
    steps, pieces = defaultdict(list), 0
    for index in order[: int(np.ceil(epochs * len(lengths)))]:
        steps[pieces // _BATCH_PIECES].append(index)
        pieces += lengths[index]
    return list(steps.values())
