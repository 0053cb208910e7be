"""The small sense-tuned models against the base ones, on the same uses, in float32."""

import os

import torch
from common import processor, state_of_the_union, timed
from transformer import matrix_product_rate, real_uses

from sensedrift.change.discovery.candidates import candidates, lemma_evidence
from sensedrift.change.discovery.sampling import draw, with_text
from sensedrift.change.discovery.stored import Block, write_blocks
from sensedrift.config.kinds.sense_tuned import SenseTuned
from sensedrift.marked import Wanted
from sensedrift.models import sense_encoder
from sensedrift.models.adapters import read_card
from sensedrift.models.checkpoints import fetch
from sensedrift.models.pieces import with_riders
from sensedrift.models.sense_encoder import SenseEncoder
from sensedrift.study.planning.sense_models import shipped_adapter

PERIODS = {"early": (1790, 1899), "late": (1946, 2026)}


def encoder(size: str, language: str) -> SenseEncoder:
    base = read_card(adapter := shipped_adapter(size, SenseTuned(size=size), language)).base
    return sense_encoder.load(fetch(base.checkpoint, base.revision), adapter)[0]


def vocabulary_texts() -> list[Wanted]:
    """Some of the passages that discovery reads."""
    with state_of_the_union() as (folder, parts):
        words = candidates(lemma_evidence(parts, PERIODS), "en", min_uses=40)
        drawn = draw(parts, PERIODS, words, keep_names=False, seed=0)
        write_blocks(with_text(parts, PERIODS, drawn, words), folder)
        blocks = map(Block, sorted(folder.glob("blocks/*")))
        return [text for block in blocks for text in block.wanted()[::40]]


def rate(encoder: SenseEncoder, texts: list[Wanted]) -> str:
    """In the last layer, the text needs only keys and values."""
    passages = [own for own, _ in with_riders(encoder.tokenizer, texts, encoder.max_length)]
    pieces, text = sum(p.length for p in passages), sum(len(p.ids) for p in passages)
    width, inner = encoder.model.config.hidden_size, encoder.model.config.intermediate_size
    layer, keys = 8 * width**2 + 4 * width * inner, 4 * width**2
    needed = pieces * encoder.layers[0][0] * layer - text * (layer - keys)
    torch.set_num_threads(os.cpu_count())
    before = matrix_product_rate(encoder)
    _, seconds = timed(lambda: encoder.of_words(texts))
    torch.set_num_threads(os.cpu_count())
    best = max(before, matrix_product_rate(encoder))
    share = f"{needed / seconds / best:.0%} of {best / 1e9:.0f} GFLOP/s"
    return f"{pieces / seconds:,.0f} pieces a second, {share}"


def main() -> None:
    by_target, texts = real_uses(50), vocabulary_texts()
    print(f"{processor()}, {sum(map(len, by_target))} uses")
    for name, language in ("English", "en"), ("multilingual", "de"):
        encoders = [encoder(size, language) for size in ("base", "small")]
        # Turn by turn, so that a change in the machine's speed hits both alike.
        turns = [[timed(lambda e=e, t=t: e.vectors(t))[1] for e in encoders] for t in by_target]
        base, small = map(sum, zip(*turns, strict=True))
        print(f"{name}: base {base:.1f} s, small {small:.1f} s, {base / small:.1f} times as fast")
        for size, own in zip(("base", "small"), encoders, strict=True):
            print(f"  {size}, on the vocabulary: {rate(own, texts[:: 1 + 2 * (size == 'base')])}")


if __name__ == "__main__":
    main()
