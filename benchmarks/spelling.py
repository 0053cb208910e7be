"""Does a word get the same vector in an old and a modern spelling?

TABLE has texts in two spellings that no model was trained on, as `train.spellings` takes them.
Usage: spelling.py TABLE ADAPTER...
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from sensedrift.evaluation.bootstrap import RESAMPLES, interval
from sensedrift.marked import Marked
from sensedrift.models.adapters import read_card
from sensedrift.models.checkpoints import fetch
from sensedrift.models.hardware import best_precision, choose_device
from sensedrift.models.sense_encoder import load
from sensedrift.models.training.labels import LeftOut
from sensedrift.models.training.spellings import aligned, read_spellings
from sensedrift.models.vectors import unit
from sensedrift.senses.comparing import with_masked
from sensedrift.text.files.sheets import Sheet

WORDS, USES = 30, 20


def twins(table: Path) -> dict[str, list[tuple[Marked, Marked]]]:
    """Random capitalised words, which in German are nouns, with uses from different texts."""
    found = defaultdict[str, dict[str, tuple[Marked, Marked]]](dict)
    for modern, old, links in aligned(read_spellings(Sheet(table, None, "TABLE")), LeftOut([])):
        for here, there in links:
            use = Marked(modern, *here)
            if use.word.istitle() and use.left.strip()[-1:].isalpha():
                found[use.word][modern] = use, Marked(old, *there)
    common = sorted(word for word, uses in found.items() if len(uses) >= USES)
    drawn = np.random.default_rng(0).permutation(common)[:WORDS]
    return {word: list(found[word].values())[:USES] for word in drawn}


def main(table: str, *adapters: str) -> None:
    words, precision = twins(Path(table)), best_precision(choose_device("auto"))
    for adapter in map(Path, adapters):
        base = read_card(adapter).base
        encoder, _ = load(fetch(base.checkpoint, base.revision), adapter, precision=precision)
        shares, cosines = [], []
        for word, pairs in words.items():  # In the view `toklem`, both have the modern word.
            texts = [Marked.join(use.left, word, use.right) for pair in pairs for use in pair]
            own, masked = encoder.embed(texts)
            views = [unit(own), unit(with_masked(own, masked))]
            nearest = np.array([(view[1::2] @ view[::2].T).argmax(axis=1) for view in views])
            shares.append((nearest == np.arange(USES)).mean(axis=1))
            cosines.append((views[0][1::2] * views[0][::2]).sum(axis=1).mean())
        print(f"{adapter.stem}, {len(words)} words: twins' cosine {np.mean(cosines):.2f}")
        for name, values in zip(("own", "compared"), np.transpose(shares), strict=True):
            draws = np.random.default_rng(0).choice(values, (RESAMPLES, len(values))).mean(axis=1)
            low, high = interval(draws).values()
            print(
                f"  {name} vector nearest to its twin: {values.mean():.0%} [{low:.0%}, {high:.0%}]"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
