"""A forward pass for BERT and its twins that spends no arithmetic on padding.

A batch's pieces lie end to end in one matrix. Only attention, a few percent of the work, sees
them padded. The pass stops at the last layer asked for, and there computes the words alone.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers import PreTrainedModel

from sensedrift.models.pieces import Passage

LayerSet = tuple[int, ...]  # ascending; 0 is the embedding layer

_RESERVES_POSITIONS = ("roberta", "xlm-roberta", "camembert")


def can_pack(model: PreTrainedModel) -> bool:
    config = model.config
    return (
        config.model_type in ("bert", *_RESERVES_POSITIONS)
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
        and not getattr(config, "is_decoder", False)
    )


class Rows:
    """Rows that belong to a batch's sentences or words, and their places in a padded layout."""

    def __init__(self, counts: list[int], device: torch.device) -> None:
        columns = torch.arange(max(counts), device=device)
        self.mask = columns < torch.tensor(counts, device=device)[:, None]
        self.places = self.mask.flatten().nonzero()[:, 0]
        self.sources = (self.mask.flatten().cumsum(0) - 1).clamp(min=0)

    def padded(self, rows: Tensor, heads: int = 1) -> Tensor:
        """Lay the rows out padded. Padding repeats a real row, which the mask hides."""
        spread = rows.index_select(0, self.sources)
        return spread.view(*self.mask.shape, heads, -1).transpose(1, 2)

    def packed(self, padded: Tensor) -> Tensor:
        return padded.transpose(1, 2).reshape(self.mask.numel(), -1).index_select(0, self.places)

    def means(self, rows: Tensor) -> Tensor:
        mask = self.mask[..., None]
        return (self.padded(rows.float())[:, 0] * mask).sum(1) / mask.sum(1)


def packed_states(
    model: PreTrainedModel, batch: list[Passage], layer_sets: list[LayerSet]
) -> list[Tensor]:
    """For each layer set, a row for each of the passages' `outputs`: the mean of its states."""
    device, heads = model.device, model.config.num_attention_heads
    ids, positions, wanted, places = list[int](), list[int](), list[int](), list[list[int]]()
    for passage in batch:
        places.append([place for output in passage.outputs for place in output])
        wanted += [len(ids) + place for place in places[-1]]
        ids += [*passage.ids, *(id for rider in passage.riders for id in rider.ids)]
        positions += passage.positions
    everything = Rows([passage.length for passage in batch], device)
    last_rows = Rows(list(map(len, places)), device)
    outputs = Rows([len(output) for passage in batch for output in passage.outputs], device)
    sees = _sight(batch).to(device)
    text_places = torch.tensor([place for in_text in places for place in in_text], device=device)
    last_sees = sees.take_along_dim(last_rows.padded(text_places[:, None]), dim=2)

    def through(
        layer: Any, states: Tensor, rows: Rows, mask: Tensor, keys: Tensor, values: Tensor
    ) -> Tensor:
        queries = rows.padded(layer.attention.self.query(states), heads)
        attended = rows.packed(_attention(queries, keys, values, mask))
        states = layer.attention.output(attended, states)
        return layer.output(layer.intermediate(states), states)

    first = model.config.pad_token_id + 1 if model.config.model_type in _RESERVES_POSITIONS else 0
    input_ids = torch.tensor([ids], device=device)
    hidden = model.embeddings(
        input_ids=input_ids,
        position_ids=torch.tensor([positions], device=device) + first,
        token_type_ids=torch.zeros_like(input_ids),
    )[0]
    # A set's last layer always takes the words-only path, even where the pass goes deeper.
    # Its rounding then does not depend on which other sets were asked for.
    lasts = {layers[-1] for layers in layer_sets}
    passing, ending = {0: hidden[wanted]}, {0: hidden[wanted]}
    for depth, layer in enumerate(model.encoder.layer[: max(lasts)], 1):
        maps = layer.attention.self.key, layer.attention.self.value
        keys, values = (everything.padded(project(hidden), heads) for project in maps)
        if depth in lasts:
            ending[depth] = through(layer, passing[depth - 1], last_rows, last_sees, keys, values)
        if depth < max(lasts):
            hidden = through(layer, hidden, everything, sees, keys, values)
            passing[depth] = hidden[wanted]
    stacks = (
        torch.stack([*(passing[depth] for depth in layers[:-1]), ending[layers[-1]]])
        for layers in layer_sets
    )
    return [outputs.means(stack.float().mean(0)) for stack in stacks]


def _attention(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor) -> Tensor:
    """A CPU finds the gradient up to 17 times as quickly in float32 as in bfloat16."""
    if not (queries.requires_grad and queries.is_cpu):
        return scaled_dot_product_attention(queries, keys, values, mask)
    with torch.autocast("cpu", enabled=False):
        return scaled_dot_product_attention(queries.float(), keys.float(), values.float(), mask)


def _sight(batch: list[Passage]) -> Tensor:
    """Which piece attends to which. A rider sees itself, and the text but for its word."""
    longest = max(passage.length for passage in batch)
    sees = torch.zeros(len(batch), 1, longest, longest, dtype=torch.bool)
    for grid, passage in zip(sees.numpy()[:, 0], batch, strict=True):
        grid[:, : (first := len(passage.ids))] = True
        for rider in passage.riders:
            rows = slice(first, first := first + len(rider.ids))
            grid[rows, rows], grid[rows, rider.word] = True, False
    return sees
