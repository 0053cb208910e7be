"""Use vectors in the space of definitions: a pretrained encoder, with an adapter merged into it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from torch.nn.functional import linear

from sensedrift.errors import InputError
from sensedrift.marked import Marked, Wanted
from sensedrift.models.adapters import layer_of, read_card
from sensedrift.models.packed import LayerSet, can_pack
from sensedrift.models.pieces import Passage, with_riders
from sensedrift.models.transformer import Encoder
from sensedrift.models.vectors import Vectors
from sensedrift.naming import digest


class SenseEncoder(Encoder):
    """An encoder with an adapter merged in, at no more cost than about one piece for each use."""

    def __init__(
        self,
        folder: Path | str,
        adapter: Path,
        *,
        base_digest: str | None = None,
        precision: str = "float32",
        **hardware: Any,
    ) -> None:
        super().__init__(folder, **hardware)  # In float32, so that the sum is rounded once.
        added = {name: tensor.float() for name, tensor in load_file(adapter).items()}
        maps = _maps(added)
        weights = dict(self.model.requires_grad_(False).named_parameters())
        self.base_digest = digest_of_base(self.model, added)
        if base_digest not in (None, self.base_digest):
            raise InputError(f"{adapter} was trained on another base than the model in {folder}.")
        for name in maps:
            change = added[f"{name}.up"] @ added[f"{name}.down"]
            weights[f"{name}.weight"].add_(change.to(self.model.device))
        self.model.to(getattr(torch, precision))
        self._head = [added[f"head.{part}"].to(self.model.device) for part in ("weight", "bias")]
        self.width = len(self._head[1])
        self.layers: list[LayerSet] = [(self.model.config.num_hidden_layers,)]
        self.mask: int | None = None
        if can_pack(self.model):  # The head reads the last layer that was trained.
            self.layers = [(1 + max(layer_of(name) or 0 for name in maps),)]
            self.mask = self.tokenizer.mask_token_id

    def vectors(
        self, texts: list[Marked], layer_sets: list[LayerSet] | None = None
    ) -> tuple[list[Vectors], Vectors | None]:
        """The uses' vectors and, if the encoder allows, those their contexts alone suggest."""
        unmasked, *masked = self.embed(texts)
        return [unmasked], masked[0] if masked else None

    def embed(self, texts: list[Marked], layer_sets: list[LayerSet] | None = None) -> list[Vectors]:
        """The uses' vectors and then any masked ones, in one list."""
        (views,) = self._of_targets(texts, self.layers, 1 if self.mask is None else 2)
        return list(views.swapaxes(0, 1))

    def of_words(self, texts: list[Wanted]) -> Vectors:
        """Embed all the texts' words in one pass, as words × two vectors × dimensions."""
        with self._tokenizing:
            passages = with_riders(self.tokenizer, texts, self.max_length)
        read = np.array([flag for _, flags in passages for flag in flags], bool)
        vectors = np.full((len(read), 2, self.width), np.nan, np.float32)
        (rows,) = self.read([passage for passage, _ in passages], self.layers)
        vectors[read] = rows.reshape(-1, 2, self.width)
        return vectors

    def passages(self, texts: list[Marked]) -> list[Passage]:
        plain = super().passages(texts)
        return plain if self.mask is None else [p.masking(p.words, self.mask) for p in plain]

    def _outputs(self, batch: list[Passage], layer_sets: list[LayerSet]) -> list[torch.Tensor]:
        return [linear(states, *self._head) for states in super()._outputs(batch, layer_sets)]


def _maps(adapter: Iterable[str]) -> list[str]:
    return sorted(name.removesuffix(".up") for name in adapter if name.endswith(".up"))


def digest_of_base(model: torch.nn.Module, adapter: Iterable[str]) -> str:
    """Digest the weights that an adapter, given by the names of its own, is added to."""
    weights = dict(model.named_parameters())
    return digest([weights.get(f"{m}.weight", torch.zeros(1))[0].tolist() for m in _maps(adapter)])


def load(folder: Path, adapter: Path, **hardware: Any) -> tuple[SenseEncoder, float | None]:
    """Load an encoder with its adapter, and that adapter's distance between senses."""
    card = read_card(adapter)
    return SenseEncoder(folder, adapter, base_digest=card.base_digest, **hardware), card.cut
