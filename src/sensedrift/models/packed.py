"""A forward pass for BERT and its twins that spends no arithmetic on padding.

A batch's pieces lie end to end in one matrix. Only attention, a few percent of the work, sees
them padded. The pass stops at the last layer asked for, and there computes the targets alone.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers import PreTrainedModel

from sensedrift.models.pieces import Pieces

LayerSet = tuple[int, ...]  # ascending; 0 is the embedding layer

_RESERVES_POSITIONS = ("roberta", "xlm-roberta", "camembert")


def can_pack(model: PreTrainedModel) -> bool:
    config = model.config
    return (
        config.model_type in ("bert", *_RESERVES_POSITIONS)
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
        and not getattr(config, "is_decoder", False)
    )


class _Rows:
    """Rows that belong to a batch's sentences, and their places in a padded layout."""

    def __init__(self, counts: list[int], device: torch.device) -> None:
        columns = torch.arange(max(counts), device=device)
        self.mask = columns < torch.tensor(counts, device=device)[:, None]
        self.places = self.mask.flatten().nonzero()[:, 0]
        self.sources = (self.mask.flatten().cumsum(0) - 1).clamp(min=0)

    def padded(self, rows: Tensor, heads: int) -> Tensor:
        """Padding repeats a real row, which the mask hides."""
        spread = rows.index_select(0, self.sources)
        return spread.view(*self.mask.shape, heads, -1).transpose(1, 2)

    def packed(self, padded: Tensor) -> Tensor:
        return padded.transpose(1, 2).reshape(self.mask.numel(), -1).index_select(0, self.places)


def packed_states(
    model: PreTrainedModel,
    batch: list[Pieces],
    layer_sets: list[LayerSet],
    mask_id: int | None = None,
) -> list[Tensor]:
    """For each layer set, the mean of its layers at each target piece of the batch.

    With `mask_id`, the deepest layer's states of a masked copy of the targets follow. The copy
    reads the context in the target's stead and nothing reads it, so it needs no second pass.
    """
    device, heads = model.device, model.config.num_attention_heads
    everything = _Rows([len(pieces.ids) for pieces in batch], device)
    targets = _Rows([len(pieces.target) for pieces in batch], device)
    ids, positions, target_rows = list[int](), list[int](), list[int]()
    for pieces in batch:
        target_rows += [len(ids) + position for position in pieces.target]
        positions += range(len(pieces.ids))
        ids += pieces.ids
    first = model.config.pad_token_id + 1 if model.config.model_type in _RESERVES_POSITIONS else 0

    def embedded(ids: list[int], positions: list[int]) -> Tensor:
        input_ids = torch.tensor([ids], device=device)
        return model.embeddings(
            input_ids=input_ids,
            position_ids=torch.tensor([positions], device=device) + first,
            token_type_ids=torch.zeros_like(input_ids),
        )[0]

    def through(layer: Any, states: Tensor, rows: _Rows, keys: Tensor, values: Tensor) -> Tensor:
        queries = rows.padded(layer.attention.self.query(states), heads)
        mask = everything.mask[:, None, None, :]
        attended = rows.packed(scaled_dot_product_attention(queries, keys, values, mask))
        states = layer.attention.output(attended, states)
        return layer.output(layer.intermediate(states), states)

    hidden, masked = embedded(ids, positions), None
    if mask_id is not None:
        masked = embedded([mask_id] * len(target_rows), [positions[row] for row in target_rows])
    # A set's last layer always takes the targets-only path, even where the pass goes deeper.
    # Its rounding then does not depend on which other sets were asked for.
    lasts = {layers[-1] for layers in layer_sets}
    passing, ending = {0: hidden[target_rows]}, {0: hidden[target_rows]}
    for depth, layer in enumerate(model.encoder.layer[: max(lasts)], 1):
        maps = layer.attention.self.key, layer.attention.self.value
        projected = [project(hidden) for project in maps]
        keys, values = (everything.padded(rows, heads) for rows in projected)
        if masked is not None:
            for rows, project in zip(projected, maps, strict=True):
                rows[target_rows] = project(masked)
            masked = through(
                layer, masked, targets, *(everything.padded(rows, heads) for rows in projected)
            )
        if depth in lasts:
            ending[depth] = through(layer, passing[depth - 1], targets, keys, values)
        if depth < max(lasts):
            hidden = through(layer, hidden, everything, keys, values)
            passing[depth] = hidden[target_rows]
    means = [
        torch.stack([*(passing[depth] for depth in layers[:-1]), ending[layers[-1]]])
        .float()
        .mean(0)
        for layers in layer_sets
    ]
    return means if masked is None else [*means, masked.float()]
