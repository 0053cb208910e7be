"""The encoder against a one-sentence-at-a-time float32 loop, on real uses."""

import numpy as np
import torch
import typer
from common import processor, state_of_the_union, timed
from transformers import AutoModel, AutoTokenizer

from sensedrift.config.sources import Target
from sensedrift.marked import Marked
from sensedrift.models.hardware import best_precision, choose_device
from sensedrift.models.pieces import to_passages
from sensedrift.models.transformer import Encoder
from sensedrift.models.vectors import unit
from sensedrift.text.language.text import Language
from sensedrift.uses.search import find_uses

WORDS = ["plant", "union", "energy", "market", "issue", "field"]
PERIODS = {"early": (1790, 1899), "late": (1946, 2026)}


class Loop:
    """The thesis's way: each sentence alone through all layers."""

    def __init__(self, checkpoint: str, device: torch.device) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(checkpoint)
        self.model = AutoModel.from_pretrained(checkpoint, dtype=torch.float32).to(device)

    @torch.inference_mode()
    def embed(self, marked: Marked, layers: tuple[int, ...]) -> np.ndarray:
        encoded = self.tokenizer(marked.text, return_tensors="pt").to(self.model.device)
        first, last = (encoded.char_to_token(at) for at in (marked.start, marked.end - 1))
        states = self.model(**encoded, output_hidden_states=True).hidden_states
        pieces = torch.stack([states[layer][0, first : last + 1] for layer in layers])
        return pieces.mean(dim=(0, 1)).cpu().numpy()


def matrix_product_rate(encoder: Encoder) -> float:
    """The best FLOP/s of the model's largest product, over several batch sizes."""
    config, like = (
        encoder.model.config,
        {"dtype": encoder.model.dtype, "device": encoder.model.device},
    )
    weight, rates = torch.randn(config.intermediate_size, config.hidden_size, **like), []
    for rows in (512, 1024, 2048, 4096):
        batch = torch.randn(rows, config.hidden_size, **like)
        _, seconds = timed(lambda batch=batch: (batch @ weight.T)[0, 0].item(), repeats=9)
        rates.append(2 * rows * weight.numel() / seconds)
    return max(rates)


def needed_flop(encoder: Encoder, texts: list[Marked], depth: int) -> int:
    """The linear maps alone. The last layer needs keys and values of all pieces, and no more."""
    hidden, inner = encoder.model.config.hidden_size, encoder.model.config.intermediate_size
    layer, keys_and_values = 4 * hidden**2 + 2 * hidden * inner, 2 * hidden**2
    inputs = to_passages(encoder.tokenizer, texts, encoder.max_length)
    pieces, targets = (
        sum(len(p.ids) for p in inputs),
        sum(len(word) for p in inputs for word in p.words),
    )
    return 2 * (
        pieces * ((depth - 1) * layer + keys_and_values) + targets * (layer - keys_and_values)
    )


def real_uses(per_period: int) -> list[list[Marked]]:
    """A list for each word."""
    with state_of_the_union() as (_, parts):
        targets = [Target(name=word) for word in WORDS]
        found = find_uses(parts, targets, PERIODS, Language("en"), per_period=per_period, seed=0)
        return [[use.token for use in sample.uses] for _, sample in found]


def main(
    checkpoint: str = "google-bert/bert-base-uncased",
    device: str = "auto",
    precision: str = "auto",
    uses_per_period: int = 50,
) -> None:
    where = choose_device(device)
    precision = best_precision(where) if precision == "auto" else precision
    by_target = real_uses(uses_per_period)
    texts = [marked for target in by_target for marked in target]
    encoder, loop = Encoder(checkpoint, device=device, precision=precision), Loop(checkpoint, where)
    layers = (1, encoder.model.config.num_hidden_layers)
    encoder.embed(texts[:10], [layers])
    loop.embed(texts[0], layers)

    # Turn by turn, so that a change in the machine's speed hits both alike.
    ours = baseline = 0.0
    cosines = []
    for target in by_target:
        expected, seconds = timed(lambda t=target: np.array([loop.embed(m, layers) for m in t]))
        baseline += seconds
        (vectors,), seconds = timed(lambda t=target: encoder.embed(t, [layers]))
        ours += seconds
        cosines += list((unit(expected) * unit(vectors)).sum(axis=1))

    rate, reached = matrix_product_rate(encoder), needed_flop(encoder, texts, layers[-1]) / ours
    print(f"{processor()}, {torch.get_num_threads()} threads, {where}, {precision}")
    print(f"{len(texts)} uses, {checkpoint}, layers {layers}")
    print(f"loop {baseline:.1f} s, sensedrift {ours:.1f} s: {baseline / ours:.2f} times as fast")
    print(
        f"{reached / 1e9:.0f} of {rate / 1e9:.0f} GFLOP/s: {reached / rate:.0%} of the product rate"
    )
    print(f"lowest cosine to the loop's vectors: {min(cosines):.6f}")
    if min(cosines) < 0.999:
        raise SystemExit("The vectors disagree.")


if __name__ == "__main__":
    typer.run(main)
