"""Adapt a transformer to a corpus, by continuing its masked-language training there."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from transformers import PreTrainedModel

from sensedrift.config.kinds.transformer import Adaptation
from sensedrift.errors import InputError
from sensedrift.marked import Marked
from sensedrift.models.packed import can_pack, packed_states
from sensedrift.models.pieces import Passage, to_passages
from sensedrift.models.training.descent import Descent
from sensedrift.models.transformer import Encoder, padded_pass
from sensedrift.naming import stable_seed
from sensedrift.store.files import write_table
from sensedrift.text.dates import ANY_TIME
from sensedrift.uses.search import random_uses

_MASKED = 0.15
_MAX_PIECES = 128
_HELD_OUT = 200  # sentences, or a tenth of a small corpus


class _Gapped(NamedTuple):
    passage: Passage  # Its words are the gaps.
    answers: list[int]


def training_texts(parts: list[Path], budget: Adaptation, view: str, seed: int) -> list[Marked]:
    """Draw the sentences that a training needs. A longer one goes through them again."""
    wanted = min(300_000, 2000 + budget.steps * budget.batch // 20)  # Each has about 20 pieces.
    uses = random_uses(parts, {ANY_TIME: None}, per_period=wanted, seed=seed)
    return [use.view(view) for use in uses]


def masked_model(checkpoint: Path, device: str, seed: int) -> Encoder:
    torch.manual_seed(seed)  # A checkpoint may lack its head, which is then drawn.
    return Encoder(checkpoint, device=device, loader="AutoModelForMaskedLM")


def write_adapted(encoder: Encoder, losses: dict[int, float], folder: Path) -> None:
    encoder.model.save_pretrained(folder)
    encoder.tokenizer.save_pretrained(folder)
    table = pa.table({"step": list(losses), "held_out_loss": list(losses.values())})
    write_table(table, folder / "losses.parquet")


def adapt(
    encoder: Encoder, texts: list[Marked], descent: Descent, *, steps: int, batch: int, seed: int
) -> dict[int, float]:
    """Train the encoder in place. The loss on held-out sentences is by step: the first and last."""
    by_text = {marked.text: marked for marked in sorted(texts)}
    distinct = sorted(by_text.values(), key=lambda marked: stable_seed(seed, marked))
    sentences = [p.ids for p in to_passages(encoder.tokenizer, distinct, _MAX_PIECES) if p.ids]
    if encoder.tokenizer.mask_token_id is None or len(sentences) < 10:
        raise InputError("adapt: it needs a masked language model, and ten different sentences.")
    cut = min(_HELD_OUT, len(sentences) // 10)
    held_out = _gapped(sentences[:cut], encoder, np.random.default_rng(seed))
    sentences = sentences[cut:]
    size = max(1, round(batch / np.mean(list(map(len, sentences)))))

    def take(step: int) -> list[_Gapped]:
        chosen = [sentences[i % len(sentences)] for i in range(step * size, (step + 1) * size)]
        return _gapped(chosen, encoder, np.random.default_rng([seed, step]))

    def length(gapped: _Gapped) -> int:
        return gapped.passage.length

    loss = partial(_loss, encoder.model)
    before = descent.mean_loss(held_out, length, loss)
    descent.run(steps, take, length, loss)
    return {0: before, steps: descent.mean_loss(held_out, length, loss)}


def _gapped(
    sentences: list[list[int]], encoder: Encoder, rng: np.random.Generator
) -> list[_Gapped]:
    """Choose gaps as for BERT: 80% are masked, 10% replaced at random, and 10% kept."""
    tokenizer, gapped = encoder.tokenizer, []
    special, mask, pieces = tokenizer.all_special_ids, tokenizer.mask_token_id, len(tokenizer)
    for ids in map(np.array, sentences):
        if len(ordinary := np.flatnonzero(~np.isin(ids, special))):
            gaps = np.sort(rng.choice(ordinary, max(1, round(_MASKED * len(ordinary))), False))
            answers, lots = ids[gaps], rng.random(len(gaps))
            random_ids = rng.integers(pieces, size=len(gaps))
            ids[gaps] = np.select([lots < 0.8, lots < 0.9], [mask, random_ids], answers)
            gapped.append(_Gapped(Passage(ids.tolist(), gaps[:, None].tolist()), answers.tolist()))
    return gapped


def _loss(model: PreTrainedModel, part: list[_Gapped]) -> tuple[Tensor, float]:
    batch = [gapped.passage for gapped in part]
    if can_pack(model):  # Only the gaps go through the last layer and the large output map.
        (states,) = packed_states(model.base_model, batch, [(model.config.num_hidden_layers,)])
        logits = (model.cls if hasattr(model, "cls") else model.lm_head)(states)
    else:
        output, places = padded_pass(model, batch)
        logits = output.logits[places]
    answers = torch.tensor([id for gapped in part for id in gapped.answers], device=logits.device)
    return cross_entropy(logits.float(), answers, reduction="sum"), len(answers)
